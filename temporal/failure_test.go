package temporal

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	sdk "go.temporal.io/sdk/temporal"
)

// A terse error says less than its cause, which the SDK sends too.
type terse struct{ cause error }

func (terse) Error() string   { return "diverged" }
func (e terse) Unwrap() error { return e.cause }

func TestLongErrorsAreShortened(t *testing.T) {
	long := "diverged: " + strings.Repeat("é", 1<<20)
	final := sdk.NewNonRetryableApplicationError(long, "Mesh", nil)
	for name, c := range map[string]struct {
		err   error
		final bool
	}{
		"text":          {err: errors.New(long)},
		"cause":         {err: terse{errors.New(long)}},
		"details":       {err: sdk.NewApplicationError("diverged", "Mesh", long)},
		"panic":         {err: panicError(long, long)},
		"binary":        {err: errors.New("diverged: \xff")},
		"non-retryable": {final, true},
		"wrapped":       {fmt.Errorf("%w, in step 3", final), true},
		"joined":        {errors.Join(final, errors.New("and more")), true},
	} {
		err := shorten(c.err)
		sent := sdk.GetDefaultFailureConverter().ErrorToFailure(err)
		if sent.Size() > maxMessage+100 || !strings.HasPrefix(sent.Message, "diverged") || !utf8.ValidString(sent.Message) {
			t.Errorf("%s: %d bytes: %.40q", name, sent.Size(), sent.Message)
		}
		if isFinal(err) != c.final {
			t.Errorf("%s: final is %v", name, !c.final)
		}
	}
}
