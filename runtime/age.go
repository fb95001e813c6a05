package runtime

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// ShowCacheAge tells the model how old an answer from [FallbackToCache] is. JSON
// becomes {"cache_age_seconds":N,"result":…}, and text or parts end with a
// notice. [Result.Value] has neither.
func ShowCacheAge() Option { return optionFunc(func(c *config) { c.showCacheAge = true }) }

func (r *Result) showAge(age time.Duration) {
	age = age.Round(time.Second)
	if r.Parts == nil && json.Valid([]byte(r.text)) {
		if _, isText := r.Value.(string); !isText {
			r.Value = json.RawMessage(r.text) // middleware may have put another type here
		}
		r.text = fmt.Sprintf(`{"cache_age_seconds":%d,"result":%s}`, age/time.Second, r.text)
		return
	}
	notice := fmt.Sprintf("[from a cache: this result is %s old]", age)
	r.text += "\n" + notice
	if r.Parts != nil {
		r.Parts = append(slices.Clip(r.Parts), Part{Text: notice})
	}
}
