package temporal

import (
	"errors"
	"regexp"

	"go.temporal.io/sdk/converter"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// A fault is a mistake in the setup, as opposed to a point that fails.
type fault struct {
	Kind    faultKind
	Message string
}

type faultKind string

const (
	notRegistered faultKind = "NotRegistered"
	wrongCodec    faultKind = "WrongCodec"
	badValue      faultKind = "BadValue"
)

var faultErrors = map[faultKind]error{notRegistered: ErrNotRegistered, wrongCodec: ErrCodec, badValue: ErrBadValue}

// refusals are the ways in which SDKs fail an activity without calling it. The
// protocol has no code for that, so each is matched against "type: message".
var refusals = []struct {
	kind    faultKind
	wording *regexp.Regexp
}{
	{notRegistered, regexp.MustCompile(`^[\w:.]*ActivityNotRegistered`)},                           // Go
	{notRegistered, regexp.MustCompile(`^NotFoundError: .*not registered`)},                        // Python, TypeScript, .NET, Ruby
	{notRegistered, regexp.MustCompile(`Activity .*is not registered (with a|on this) [wW]orker`)}, // Java
	{notRegistered, regexp.MustCompile(`Activity with the specified name .* was not registered`)},  // PHP

	{wrongCodec, regexp.MustCompile(`^\w*: unable to decode the activity function input`)},      // Go
	{wrongCodec, regexp.MustCompile(`^\w*: Failed to parse activity args`)},                     // TypeScript
	{wrongCodec, regexp.MustCompile(`^\w*: Failed decoding (arguments|parameters)$`)},           // Python, .NET
	{wrongCodec, regexp.MustCompile(`^io\.temporal\.\S*(DataConverter|PayloadCodec)Exception`)}, // Java
	{wrongCodec, regexp.MustCompile(`^\S*: Unknown payload encoding`)},
	// What is left of a failure whose text the driver cannot decode.
	{wrongCodec, regexp.MustCompile(`^\S*: Encoded failure$`)},
}

// refusal returns the fault behind a failed activity, or nil if the point is to blame.
func refusal(failed *sdk.ActivityError) *fault {
	var e *sdk.ApplicationError
	if !errors.As(failed, &e) {
		return nil
	}
	text := cut(e.Type()+": "+e.Message(), maxMessage)
	for _, r := range refusals {
		if r.wording.MatchString(text) {
			return &fault{r.kind, "worker " + failed.Identity() + " answered: " + cut(e.Error(), maxMessage)}
		}
	}
	return nil
}

// unreadable returns the fault behind a result that gave err in place of a number.
func unreadable(ctx workflow.Context, result workflow.Future, err error) *fault {
	text := cut(err.Error(), maxMessage)
	// A raw value passes through the codec alone.
	if errors.Is(err, converter.ErrEncodingIsNotSupported) || result.Get(ctx, new(converter.RawValue)) != nil {
		return &fault{wrongCodec, "the driver cannot read a worker's result: " + text}
	}
	return &fault{badValue, text}
}

// failure is the error of a workflow that stops without values, for this fault or,
// if there is none, because it was cancelled.
func (f *fault) failure() error {
	if f == nil {
		return sdk.NewCanceledError()
	}
	return sdk.NewApplicationError(f.Message, string(f.Kind))
}

// faultIn undoes [fault.failure].
func faultIn(err error) *fault {
	var e *sdk.ApplicationError
	if !errors.As(err, &e) || faultErrors[faultKind(e.Type())] == nil {
		return nil
	}
	return &fault{faultKind(e.Type()), e.Message()}
}
