package source

import (
	"cmp"
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/origin"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/registry"
)

// apply copies yanks and restores first, since new versions are checked against what they leave,
// and other states last, since a retired skill takes no versions and no dependents.
func (m *mirror) apply(ctx context.Context) (cursor string, err error) {
	defer m.spool.close()
	m.writer.Source = m.id // saving may have changed its spelling
	withheld, err := m.hide(ctx)
	if err != nil {
		return "", err
	}
	if withheld {
		m.reportWithheld()
		return "", nil
	}
	defer m.finishReport()
	if err := m.followAll(ctx, m.restoreOf); err != nil {
		return "", err
	}
	if err := m.publishAll(ctx); err != nil {
		return "", err
	}
	if err := m.followAll(ctx, m.standingOf); err != nil {
		return "", err
	}
	if m.offered > 0 {
		listed := map[string]bool{}
		for _, theirs := range m.wanted {
			listed[theirs.Name] = true
		}
		if err := m.deprecateOthers(ctx, listed, "its origin no longer has it, or the patterns of "+m.id.String()+" leave it out"); err != nil {
			return "", err
		}
	}
	return m.nextCursor(ctx)
}

// publishAll publishes dependencies before their dependents. A level is only a hint of
// that order, so a version whose dependencies are missing is tried again while others succeed.
func (m *mirror) publishAll(ctx context.Context) error {
	slices.SortStableFunc(m.downloads, func(a, b *download) int { return cmp.Compare(a.Level, b.Level) })
	for waiting, lastTry := m.downloads, false; len(waiting) > 0; {
		var again []*download
		for _, d := range waiting {
			switch err := m.publish(ctx, d); {
			case api.CodeOf(err) == api.CodeDependencyUnresolved && !lastTry:
				again = append(again, d)
			case api.CodeOf(err) == api.CodeEndpointRequired:
				m.report(d.of, api.SyncSkipped, d.Version.String(), hiddenEndpoint)
			case registry.IsRefusal(err):
				m.refusals.add(d.Digest, err)
				m.report(d.of, api.SyncSkipped, d.Version.String(), reasonOf(err))
			case err != nil:
				return err
			}
		}
		waiting, lastTry = again, len(again) == len(waiting)
	}
	return nil
}

func (m *mirror) publish(ctx context.Context, d *download) error {
	version := d.Version.String()
	signature, err := readSpooled(d.signature)
	if err != nil {
		return err
	}
	if d.content == nil {
		own := m.copyOf(d.of)
		if err := m.Registry.AmendCopy(ctx, m.writer, own.Skill, own.Release(d.Version), d.Endpoint, signature); err != nil {
			return err
		}
		m.report(d.of, api.SyncPublished, version, "its endpoint or its signature changed")
		return nil
	}
	published, err := m.Registry.PublishCopy(ctx, m.writer, registry.Copy{
		ID: m.idOf(d.of), Upstream: d.of.Name, Kind: d.of.Kind, Original: d.of.Original, Version: version,
		Endpoint: d.Endpoint, Signature: signature, Content: func() ([]byte, error) { return readSpooled(d.content) },
	})
	severe := slices.IndexFunc(published.Findings, func(finding api.Finding) bool { return finding.Severity == api.SeveritySevere })
	switch {
	case err != nil:
		return err
	case severe >= 0:
		m.report(d.of, api.SyncHeld, version, "the scan found "+published.Findings[severe].Rule)
	case published.Held:
		m.report(d.of, api.SyncHeld, version, "the source's changes need an admin's review")
	case d.Yanked:
		m.report(d.of, api.SyncPublished, version, "new, and yanked as at its origin")
	default:
		m.report(d.of, api.SyncPublished, version, "new")
	}
	return nil
}

// restoreOf returns the origin's standing only if it would bring a retired copy back.
func (m *mirror) restoreOf(theirs *origin.Skill) skill.Standing {
	if m.copyOf(theirs).State == api.StateRetired && theirs.State.Live() {
		return m.standingOf(theirs)
	}
	return skill.Standing{}
}

// standingOf names the successor as this hub does, or leaves it out if this hub lacks it.
func (m *mirror) standingOf(theirs *origin.Skill) skill.Standing {
	standing := skill.Standing{State: theirs.State, Reason: theirs.Reason}
	if id, err := skill.ParseID(theirs.Successor); err == nil {
		if skill.Fold(id.Namespace) == skill.Fold(theirs.Namespace) {
			id.Namespace = m.id.Namespace
		}
		if successor := m.Catalog.Visible(m.writer.Caller, id); successor != nil {
			standing.Successor = successor.String()
		}
	}
	return standing
}

// followAll brings each copy's yanks and current version in line with the origin's, and gives it a standing.
func (m *mirror) followAll(ctx context.Context, standing func(*origin.Skill) skill.Standing) error {
	var pin *bool
	if m.repins || pinned(m.settings) {
		pin = new(pinned(m.settings))
	}
	for _, theirs := range m.wanted {
		own := m.copyOf(theirs)
		if own == nil || m.whyNotMirrored(theirs) != "" {
			continue
		}
		original := theirs.Original
		original.Standing = standing(theirs)
		followed, err := m.Registry.Follow(ctx, m.writer, own.Skill, original, pin)
		switch {
		case registry.IsRefusal(err):
			m.report(theirs, api.SyncSkipped, "", reasonOf(err))
		case err != nil:
			return err
		default:
			m.reportFollowed(theirs, followed)
		}
	}
	return nil
}

func (m *mirror) reportFollowed(theirs *origin.Skill, followed registry.Followed) {
	before, after := followed.Before, followed.After
	for _, refusal := range followed.Refused {
		m.report(theirs, api.SyncSkipped, "", refusal)
	}
	for _, release := range after.Releases {
		version := release.Version.String()
		switch was := before.Release(release.Version); {
		case release.Yanked && !was.Yanked:
			m.report(theirs, api.SyncDeprecated, version, "yanked, as at its origin")
		case !release.Yanked && was.Yanked:
			m.report(theirs, api.SyncPublished, version, "unyanked, as at its origin")
		case release == after.Current() && (!was.Promoted || was.Hold != ""):
			m.report(theirs, api.SyncPublished, version, "current, as at its origin")
		}
	}
	switch state := after.StateApartFromMark(); state {
	case before.StateApartFromMark():
	case api.StateActive:
		m.report(theirs, api.SyncPublished, currentVersion(after), "restored, as at its origin")
	default:
		m.report(theirs, api.SyncDeprecated, currentVersion(after), string(state)+", as at its origin")
	}
}

func (m *mirror) reportWithheld() {
	reason := "its origin is private, and " + m.id.Namespace + " is public and cannot be hidden, since others use it: " +
		"make it private, and sync again"
	for _, theirs := range m.wanted {
		delete(m.changes, theirs.Name)
		if m.copyOf(theirs) != nil {
			m.report(theirs, api.SyncHeld, "", reason)
		} else {
			m.report(theirs, api.SyncSkipped, "", reason)
		}
	}
	m.finishReport()
}

// finishReport adds the changes to the result by skill, with one entry for each skill that has none.
func (m *mirror) finishReport() {
	for _, theirs := range m.wanted {
		if own := m.copyOf(theirs); own != nil && len(m.changes[theirs.Name]) == 0 {
			m.report(theirs, api.SyncUnchanged, currentVersion(own.Skill), "")
		}
		m.result.Changes = append(m.result.Changes, m.changes[theirs.Name]...)
	}
}

func currentVersion(of *skill.Skill) string {
	if current := of.Current(); current != nil {
		return current.Version.String()
	}
	return ""
}
