package temporal

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	sdk "go.temporal.io/sdk/temporal"
)

// shorten cuts down an error that would swell the history, such as one that quotes
// a simulator's whole output in its text, its causes or its details. It also mends
// text that is not UTF-8, which could not be sent.
func shorten(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	if utf8.ValidString(text) && sdk.GetDefaultFailureConverter().ErrorToFailure(err).Size() <= maxMessage {
		return err
	}
	return sdk.NewApplicationErrorWithOptions(cut(text, maxMessage), fmt.Sprintf("%T", err),
		sdk.ApplicationErrorOptions{NonRetryable: isFinal(err), NextRetryDelay: requestedDelay(err)})
}

// panicError has the type that the SDK gives to a panic.
func panicError(value, stack string) error {
	return sdk.NewApplicationError(cut(value, maxMessage/2)+"\n"+cut(stack, maxMessage/2), "PanicError")
}

func cut(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.ToValidUTF8(text, "?")
}

// isFinal reports whether err or one of its causes asks not to be retried.
func isFinal(err error) bool {
	var e *sdk.ApplicationError
	return errors.As(err, &e) && (e.NonRetryable() || isFinal(e.Unwrap()))
}

// requestedDelay is the wait for which err asks before a retry, or zero.
func requestedDelay(err error) time.Duration {
	var e *sdk.ApplicationError
	if !errors.As(err, &e) {
		return 0
	}
	return e.NextRetryDelay()
}
