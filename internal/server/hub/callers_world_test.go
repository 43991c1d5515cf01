package hub_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha512"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

const (
	// classified is in the private skills' descriptions.
	classified = "classified"

	hookSpec     = `{"event": "before_skill_call", "when": "false", "namespaces": ["acme"], "action": {"type": "deny"}}`
	scheduleSpec = `{"cron": "@yearly", "skill": "acme/get_rate", "params": {"text": "hello"}}`
	kitPath      = "/v1/plugins/acme/kit"

	toolsetPath = "/v1/namespaces/acme/toolsets/tools"
	toolsetSpec = `{"skills": ["acme"]}`

	petsPath     = "/v1/namespaces/acme/sources/pets"
	petsDocument = `{"openapi": "3.0.3", "paths": {"/pets": {"get": {"summary": "Lists ` + classified + ` pets."}}}}`
)

func petsSource(pinned bool) string {
	return fmt.Sprintf(`{"type": "openapi", "base_url": "{endpoint}", "document": %q, "pinned": %t}`, petsDocument, pinned)
}

// world is a hub whose private namespace, acme, has one of everything. What has an
// owner belongs to a token that is none of the table's callers.
type world struct {
	*hubtest.Hub
	t      *testing.T
	owner  *hubtest.Caller
	names  map[string]string
	serial int
}

func secretSkill(ref string) hubtest.Draft {
	return hubtest.Manifest(ref).With("description", "Gives the "+classified+" rate.")
}

func notes(name, body string) map[string]string {
	return map[string]string{"SKILL.md": hubtest.SkillMD(name, "Keeps "+classified+" notes.", body)}
}

func newWorld(t *testing.T, options ...hubtest.Option) *world {
	t.Helper()
	h := start(t, append(options, hubtest.WithKeys(t, "the operator's key"))...)
	h.Put(acmePath, `{"visibility": "private"}`).Want(http.StatusOK)
	w := &world{Hub: h, t: t, owner: h.With(api.ScopeInvoke, "acme"), names: map[string]string{
		"{namespace}": "acme", "{name}": "get_rate", "{version}": "1.0.0", "{slug}": "notes", "{endpoint}": h.Endpoint.URL,
		"{kit}": string(hubtest.Zip(map[string]string{
			"plugin.yaml": "name: kit\nversion: 1.0.0\n", "skills/tips/SKILL.md": hubtest.SkillMD("tips", "Gives tips.", "Tips."),
		})),
	}}
	w.publishSigned(secretSkill(rate).With("capabilities", []string{"rating"}))
	h.Publish(secretSkill("acme/use_rate").Needs(rate + "@^1"))
	h.Publish(secretSkill("acme/launch").With("category", "dangerous"))
	h.PublishFiles("acme", notes("notes", "Notes."), "version=1.0.0")
	h.Put("/v1/capabilities/rating", api.Binding{Skill: rate}).Want(http.StatusOK)
	h.Publish(hubtest.Manifest("other/decoy"))
	h.Put("/v1/namespaces/other/toolsets/tools", `{"skills": ["other"]}`).Want(http.StatusOK)
	h.Put(toolsetPath, toolsetSpec).Want(http.StatusOK)
	w.owner.Post(ratePath+"/invoke", `{"request_id": "owned", "params": {"text": "hello"}}`).Want(http.StatusOK)
	return w
}

// fill gives {fresh} a value that no request has had.
func (w *world) fill(text string) string {
	w.serial++
	pairs := []string{"{fresh}", fmt.Sprint(w.serial)}
	for name, value := range w.names {
		pairs = append(pairs, name, value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// publishSigned writes what "ssh-keygen -Y sign" would, which these tests cannot count on.
func (w *world) publishSigned(draft hubtest.Draft) {
	signer := w.newKey()
	w.Post(acmePath+"/keys", w.fill(`{"public_key": "{key}"}`)).Want(http.StatusCreated)
	hash := sha512.Sum512(draft.JSON())
	signed, err := signer.Sign(rand.Reader, append([]byte("SSHSIG"), ssh.Marshal(struct{ Namespace, Reserved, Algorithm, Hash string }{api.SignatureNamespace, "", "sha512", string(hash[:])})...))
	require.NoError(w.t, err)
	file := pem.EncodeToMemory(&pem.Block{Type: "SSH SIGNATURE", Bytes: append([]byte("SSHSIG"), ssh.Marshal(struct {
		Version                                        uint32
		Key, Namespace, Reserved, Algorithm, Signature string
	}{1, string(signer.PublicKey().Marshal()), api.SignatureNamespace, "", "sha512", string(ssh.Marshal(signed))})...)})
	publisher := w.As(w.Token)
	publisher.Header.Set(api.HeaderSignature, base64.StdEncoding.EncodeToString(file))
	publisher.Publish(draft)
}

func (w *world) newKey() ssh.Signer {
	_, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(w.t, err)
	signer, err := ssh.NewSignerFromKey(private)
	require.NoError(w.t, err)
	w.names["{key}"] = strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey())))
	return signer
}

func aNewKey(w *world) { w.newKey() }

func aKey(w *world) {
	w.newKey()
	w.names["{id}"] = hubtest.Decode[api.Key](w.Post(acmePath+"/keys", w.fill(`{"public_key": "{key}"}`)).Want(http.StatusCreated)).ID
}

func aSpareSkill(w *world) {
	w.names["{spare}"] = w.fill("spare_{fresh}")
	w.Publish(secretSkill("acme/" + w.names["{spare}"]))
}

func aRollout(w *world) {
	aSpareSkill(w)
	w.Publish(secretSkill(w.fill("acme/{spare}@1.1.0")), "canary=10")
}

func aHeldVersion(w *world) {
	w.names["{spare}"] = w.fill("held-{fresh}")
	require.True(w.t, w.PublishFiles("acme", notes(w.names["{spare}"], "Plain"+hubtest.HiddenText+" text."), "version=1.0.0").Held)
}

func aParkedCall(w *world) {
	w.names["{id}"] = hubtest.Decode[api.GatewayReply](w.owner.InvokeAs("acme/launch", "").Want(http.StatusAccepted)).TaskID
}

func aCallback(w *world) {
	w.Endpoint.Play(hubtest.Answer(http.StatusAccepted, `{"status": "in_progress"}`))
	defer w.Endpoint.Play(hubtest.Echo)
	w.names["{id}"] = hubtest.Decode[api.GatewayReply](w.owner.InvokeAs(rate, "").Want(http.StatusAccepted)).TaskID
	w.names["{callback}"] = strings.TrimPrefix(w.Endpoint.LastCall().Request.Header.Get(api.HeaderCallback), w.URL)
}

func aLoggedCall(w *world) {
	hubtest.Eventually(w.t, "the call is logged", func() bool { return strings.Contains(string(w.Get("/v1/calls").Body), w.owner.TokenID) })
	w.names["{id}"] = w.owner.TokenID
}

func noPin(w *world)       { w.Put(ratePath+"/state", `{"pinned": false}`).Want(http.StatusOK) }
func aToken(w *world)      { w.names["{id}"] = w.With(api.ScopeRead, "acme").TokenID }
func aCredential(w *world) { w.StoreCredential().Want(http.StatusOK) }
func aHook(w *world)       { w.Put("/v1/hooks/guard", hookSpec).Want(http.StatusOK) }
func aSchedule(w *world)   { w.owner.Put("/v1/schedules/yearly", scheduleSpec).Want(http.StatusOK) }
func aBinding(w *world) {
	w.Put("/v1/capabilities/spare", api.Binding{Skill: rate}).Want(http.StatusOK)
}

func aSource(w *world) { w.Put(petsPath, w.fill(petsSource(false))).Want(http.StatusOK) }

func aSpareToolset(w *world) { w.Put(toolsetPath+"_spare", toolsetSpec).Want(http.StatusOK) }

func aToolsetRevision(w *world) {
	aSpareToolset(w)
	w.names["{revision}"] = hubtest.Decode[api.Toolset](w.Get(toolsetPath + "_spare")).UpdatedAt.UTC().Format(time.RFC3339Nano)
}

func aPlugin(w *world) {
	require.Less(w.t, w.Post("/v1/plugins?namespace=acme", w.names["{kit}"]).Status, http.StatusMultipleChoices)
	w.Delete(kitPath + "/active")
}

func anActivePlugin(w *world) {
	aPlugin(w)
	w.Put(kitPath+"/active", `{"version": "1.0.0"}`).Want(http.StatusOK)
}
