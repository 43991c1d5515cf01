package auth

import "crypto/hmac"

// CallbackURL returns the signed URL at which a skill may report on one task. It needs no expiry, since a task that
// has ended takes no reports.
func (s *Service) CallbackURL(taskID string) string {
	return s.HubURL + "/v1/tasks/" + taskID + "/callback?signature=" + s.signCallback(taskID)
}

func (s *Service) signCallback(taskID string) string { return s.sign("callback " + taskID) }

// IsCallbackSignature reports whether a signature is the one in a task's callback URL.
func (s *Service) IsCallbackSignature(taskID, signature string) bool {
	return hmac.Equal([]byte(signature), []byte(s.signCallback(taskID)))
}
