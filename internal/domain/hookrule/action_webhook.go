package hookrule

import (
	"fmt"
	"net/url"

	"skillshub/api"
)

// webhookAction posts the event to a URL.
var webhookAction = action{
	events: allEvents,
	fields: []string{"url", "blocking", "timeout_ms"},
	compile: func(c *checker, settings api.Action) step {
		if err := CheckURL(settings.URL); err != nil {
			c.fault("/action/url", "invalid_url", "%v", err)
		}
		return remoteStep(c, settings)
	},
}

// CheckURL checks the form of a webhook's URL. Its address is checked at each send, since DNS can change.
func CheckURL(text string) error {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%.200q is not a webhook's URL: write one such as https://example.com/hook", text)
	}
	return nil
}
