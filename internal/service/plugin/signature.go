package plugin

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/signature"
)

const signaturePointer = "/" + api.HeaderSignature

// sign checks that a signature file, which may be empty, covers the candidate's files, and remembers it.
func (c *candidate) sign(file []byte) error {
	if len(file) == 0 {
		return nil
	}
	signer, err := signature.Verify(c.SignedText(), file)
	if err != nil {
		return api.Refuse(api.CodeSignatureInvalid, api.Faultf(signaturePointer, "invalid", "%v", err))
	}
	c.signature, c.signatureFile = &api.Signature{Fingerprint: signer, Verified: true}, string(file)
	return nil
}

// checkSigner refuses a signature whose key is not an active one of the namespace.
func (c *candidate) checkSigner(ctx context.Context, db postgres.Reader) error {
	if c.signature == nil {
		return nil
	}
	keyring, err := db.Keyring(ctx, c.ID.Namespace)
	if err != nil || keyring.HasActiveKey(c.signature.Fingerprint) {
		return err
	}
	return api.Refuse(api.CodeSignatureInvalid, api.Faultf(signaturePointer, "unknown_key",
		"the key %s is revoked, or is not one of %s's: have an admin add it, or stage the same files signed with another",
		c.signature.Fingerprint, c.ID.Namespace))
}

// checkSignatureRule refuses a version that its namespace requires to be signed, unless an active key has signed it.
func (s *Service) checkSignatureRule(ctx context.Context, db postgres.Reader, c *candidate) error {
	if namespace := s.Catalog.Namespace(c.ID.Namespace); namespace == nil || !namespace.RequireSignature {
		return nil
	}
	if c.signature == nil {
		return api.Refuse(api.CodeInvalidPlugin, c.At("").Fault("signature_required",
			"%s takes only signed versions: stage the plugin with --sign KEY, or send the header %s",
			c.ID.Namespace, api.HeaderSignature)...)
	}
	return c.checkSigner(ctx, db)
}

// signAgain gives a staged version the candidate's signature. Nothing else of it can change.
func (s *Service) signAgain(ctx context.Context, tx *postgres.Tx, c *candidate, staged *api.PluginVersion) error {
	if c.signature == nil || staged.SignatureFile == c.signatureFile {
		return markVerified(ctx, tx.Reader, staged)
	}
	archive, err := tx.PluginArchive(ctx, c.ID, c.Version)
	if err != nil {
		return err
	}
	staged.Signature, staged.SignatureFile = c.signature, c.signatureFile
	if err := tx.StagePluginVersion(ctx, c.ID, *staged, archive); err != nil {
		return err
	}
	return s.audit(ctx, tx, c.caller, "sign", c.ID, c.Version, map[string]any{"signer": c.signature.Fingerprint})
}

// markVerified says whether the key that signed a stored version is still active.
func markVerified(ctx context.Context, db postgres.Reader, version *api.PluginVersion) error {
	if version.Signature == nil {
		return nil
	}
	keyring, err := db.Keyring(ctx, version.Namespace)
	version.Signature.Verified = keyring.HasActiveKey(version.Signature.Fingerprint)
	return err
}
