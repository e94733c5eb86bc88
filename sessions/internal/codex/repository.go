package codex

import (
	"strings"

	"session-replay/sessions"
)

// repositoryID returns an ID that is the same for every spelling of a git remote's
// address, or zero if there is no address. The scheme, the credentials, the port,
// the case and a final ".git" make no difference.
func repositoryID(address string) sessions.ID {
	address = strings.ToLower(strings.TrimSpace(address))
	_, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		rest = address
	}
	host, path, _ := strings.Cut(rest, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		// A port follows the colon in a URL. In "git@host:owner/name" the path does.
		if !hasScheme {
			path = host[colon+1:] + "/" + path
		}
		host = host[:colon]
	}
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	if host == "" && path == "" {
		return sessions.ID{}
	}
	return sessions.Hash([]byte(host + "/" + path))
}
