package mask

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	octet  = `(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	domain = `(?:[\pL\pN-]+\.)+[a-z]{2,}`
)

var (
	url = newRule(`://(\S+)`, "://")
	// hostPlaces each match a place where only a host can stand.
	hostPlaces = []rule{
		// A Windows share, also in its long form, and the folders in which Unix mounts other machines.
		newRule(`^(?:[\\/]{2}[?.][\\/](?i:UNC)[\\/]|[\\/]{2}|/net/|/afs/|/smb/|/Network/Servers/)([^\\/?.][^\\/]*)`,
			`\`, "//", "/net/", "/afs/", "/smb/", "/Network/"),
		// The mounts of GNOME and KDE.
		newRule(`/\.gvfs/[^/]+ on ([^/]+)`, "/.gvfs/"),
		newRule(`/kio-fuse-\w+/\w+/([^/]+)`, "/kio-fuse-"),
		// The folder that Claude Code names after a project, with a dash for each dot and slash.
		newRule(`[\\/](?:projects|claude[\w-]*)[\\/](--\w[^\\/]*|(?:[A-Za-z]-)?-[^\\/]*-(?:com|corp|lan|co-uk)\b[^\\/]*)`, "--", "/-", `\-`),
		// An address as clouds write it in a machine's name.
		newRule(`\b((?:ip|ec2)(?:-`+octet+`){4})\b`, "ip-", "ec2-"),
		// A newer mount of GNOME's.
		newRule(`[:,](?:server|host|domain)=([^,/]+)`, ":"),
		// The two forms that scp takes.
		newRule(`\w@([A-Za-z][\w.-]*):`, ":"),
		newRule(`(?:^|/)([A-Za-z][\w.-]+):[/~](?:[^/]|$)`, ":"),
	}
	// siteFolder and siteFile match the places where servers keep things under a domain's name, whatever its ending.
	siteFolder = newRule(`(?:^|/)(?:www|vhosts|domains|htdocs|certs\.d|letsencrypt/(?:live|archive))/(`+domain+`)/`,
		"www/", "vhosts/", "domains/", "htdocs/", "certs.d/", "letsencrypt/")
	siteFile = newRule(`(?:^|/)(?:sites-available|sites-enabled|v?hosts\.d|letsencrypt/renewal)/(`+domain+`)$`,
		"sites-", "hosts.d/", "letsencrypt/")
	// flattenedHost matches a server's name that was a URL, an address or a domain.
	flattenedHost = newRule(`^(https?_.*|.*` + octet + `(?:[_-]` + octet + `){3}(?:_\d+)?|` +
		`[\w-]+_(?:com|corp|lan|co_uk)|[\w-]+_[\w-]+_(?:net|org|io|edu|gov|internal|example))(?:$|[_-])`)

	// numbers matches four or more numbers with dots between them, and what is joined to their start.
	numbers   = regexp.MustCompile(`(?:\bv|[A-Za-z][-_])?\d+(?:\.\d+){3,}`)
	ipv4      = regexp.MustCompile(`^` + octet + `(?:\.` + octet + `){3}$`)
	colonWord = newRule(`([A-Za-z0-9]*(?::[A-Za-z0-9]*){2,})`, ":")
	ipv6      = regexp.MustCompile(`^(?i:(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|(?:[0-9a-f]{1,4}:)+(?::[0-9a-f]{1,4})+)$`)
)

// These are the last labels of domains, by how much else they can be.
var (
	// sureEndings are nothing else.
	sureEndings = strings.Fields("com edu gov mil corp lan intranet localdomain arpa")
	// likelyEndings are also parts of names such as System.Net, but then seldom in small letters.
	likelyEndings = strings.Fields("net org io")
	// possibleEndings are also words in the names of files, as in settings.local.json or README.de.md.
	possibleEndings = strings.Fields(`internal local localhost example invalid test home svc dev ai app cloud co info biz tech xyz site
		online me tv us uk eu de fr nl be ch at se no dk fi es it pt cz ru ua cn jp kr tw hk sg au nz ca br mx za il
		ae ar bg by cl ee gr hr hu id ie ir is ke kz lt lu lv my ng nu pe ph pk ro sa si sk th tr uy vn ly gg fm to
		shop store blog studio agency tools digital academy art bank bar business cafe capital care center chat city club
		company consulting design directory education email energy events expert finance fit fun games global group guru health
		host house institute law life live ltd market marketing media money network news ninja one partners photography pro
		rocks school services shopping social software solutions space systems team technology today top travel vip website
		wiki works world asia africa berlin london nyc paris tokyo`)
	// countryOrFileEndings are those of countries that are far more often those of files, as in run.pl.
	countryOrFileEndings = strings.Fields("in pl py rs sh md so cc am ac ml mk tf ps pm")
	// copyEndings mark a copy or a part of a server's files.
	copyEndings = strings.Fields("d old new bak backup orig save tmp disabled default example template git")
	// fileWords come before such a word in the name of a file, as in config.yml.example.
	fileWords = strings.Fields(`env json yml yaml toml ini conf cfg xml properties txt md js ts py rb php sh h c pc tf tfvars
		go rs sql html css service envrc zshrc bashrc gitconfig caddyfile dockerfile makefile readme requirements settings`)
	// hostFileEndings are those of files that are often named after a host.
	hostFileEndings = strings.Fields("pem crt cer csr key zone conf log")
	// publicHosts are in the paths of packages everywhere, and say nothing of a user.
	publicHosts = strings.Fields(`github.com gitlab.com bitbucket.org golang.org google.golang.org cloud.google.com go.uber.org gopkg.in
		k8s.io sigs.k8s.io go.opentelemetry.io crates.io index.crates.io socket.io engine.io claude.ai hf.co wsl$ wsl.localhost`)
)

// hostTag returns what stands for a host, or for a host with its port.
func hostTag(host string) string {
	if anyTag.MatchString(host) || slices.Contains(publicHosts, strings.ToLower(host)) {
		return host
	}
	return tag("host", host)
}

// hideURLs leaves the scheme and the path of each URL.
func hideURLs(name string) string {
	return url.replace(name, func(rest string) string {
		login := ""
		if end := endOfLogin(rest); end >= 0 {
			login = stars + "@"
			rest = rest[end+1:]
		}
		if end := strings.IndexAny(rest, "?#"); end >= 0 {
			rest = rest[:end]
		}
		host, _, _ := strings.Cut(rest, "/")
		if host == "" {
			return login + rest
		}
		return login + hostTag(host) + rest[len(host):]
	})
}

// endOfLogin returns the place of the @ before a URL's host, or -1. A password may hold a slash.
func endOfLogin(address string) int {
	first, _, _ := strings.Cut(address, "/")
	_, port, _ := strings.Cut(first, ":")
	if !strings.Contains(first, "@") && strings.Trim(port, digits) != "" {
		return strings.LastIndexByte(address, '@')
	}
	return strings.LastIndexByte(first, '@')
}

func hideHosts(name string, isFile bool) string {
	for _, place := range hostPlaces {
		name = place.replace(name, hostTag)
	}
	name = colonWord.replace(name, hideIPv6)
	if strings.Count(name, ".") >= 3 && strings.ContainsAny(name, digits) {
		name = numbers.ReplaceAllStringFunc(name, hideIPv4)
	}
	baseStart := strings.LastIndexAny(name, `/\`) + 1
	switch {
	case isFile:
		name = hideDomains(name[:baseStart], inFolder) + hideDomains(name[baseStart:], inFileName)
		return siteFile.replace(siteFolder.replace(name, hideSite), hideSite)
	case baseStart == 0:
		return hideDomains(name, inBareName)
	}
	// A folder is masked as it is in the paths of its files.
	return strings.TrimSuffix(siteFolder.replace(hideDomains(name, inFolder)+"/", hideSite), "/")
}

// position is the part of a name that a word stands in.
type position uint8

const (
	inFolder position = iota
	inFileName
	// inBareName is for a name that is no path, such as a program's.
	inBareName
)

// hideDomains gives hideDomain each word that has a dot in it.
func hideDomains(text string, at position) string {
	endsWord := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' && r != '.' && r != '-'
	}
	var b strings.Builder
	for strings.Contains(text, ".") {
		dot := strings.IndexByte(text, '.')
		start := len(strings.TrimRightFunc(text[:dot], func(r rune) bool { return !endsWord(r) }))
		end := len(text)
		if i := strings.IndexFunc(text[dot:], endsWord); i >= 0 {
			end = dot + i
		}
		b.WriteString(text[:start])
		b.WriteString(hideDomain(text[start:end], at))
		text = text[end:]
	}
	return b.String() + text
}

// hideSite hides a name that stands where domains do, up to any ending of a file, unless only one label is left.
func hideSite(name string) string {
	labels := strings.Split(name, ".")
	for len(labels) > 1 {
		last := labels[len(labels)-1]
		if slices.Contains(countryOrFileEndings, last) || !isFileWord(last) && !slices.Contains(copyEndings, last) {
			host := strings.Join(labels, ".")
			return hostTag(host) + name[len(host):]
		}
		labels = labels[:len(labels)-1]
	}
	return name
}

func hideIPv6(word string) string {
	if ipv6.MatchString(word) && strings.ContainsAny(word, digits) {
		return hostTag(word)
	}
	return word
}

// hideIPv4 hides four numbers unless they are more like a version, as in lib-1.2.3.4 or 4.0.0.0.
func hideIPv4(text string) string {
	start := strings.IndexAny(text, digits)
	prefix, address := text[:start], text[start:]
	startsLow := address[1] == '.'
	if !ipv4.MatchString(address) || prefix == "v" || startsLow && (prefix != "" || strings.HasSuffix(address, ".0")) {
		return text
	}
	return prefix + hostTag(address)
}

// hideDomain hides a word with dots up to the end of the domain in it, if there is one.
func hideDomain(word string, at position) string {
	name := strings.TrimLeft(word, ".-_")
	labels := strings.Split(name, ".")
	for last := len(labels) - 1; last > 0; last-- {
		if ending, isDomain := domainEnding(labels, last, at); isDomain {
			host := strings.Join(labels[:last], ".") + "." + ending
			return word[:len(word)-len(name)] + hostTag(host) + name[len(host):]
		}
	}
	return word
}

func isFileWord(label string) bool { return slices.Contains(fileWords, strings.ToLower(label)) }

// domainEnding reports whether a domain ends in one of a word's labels, and returns that ending.
func domainEnding(labels []string, last int, at position) (ending string, isDomain bool) {
	ending = labels[last]
	if end := strings.IndexAny(ending, "-_"); end >= 0 {
		ending = ending[:end]
	}
	before := labels[last-1]
	after := labels[last+1:]
	// Two labels are all that most files have.
	isPlainFile := at == inFileName && len(labels) == 2
	isPossible := slices.Contains(possibleEndings, labels[last]) ||
		at == inFolder && last > 1 && slices.Contains(countryOrFileEndings, labels[last])
	switch {
	case slices.Contains(sureEndings, strings.ToLower(ending)):
		return ending, true
	case labels[0] == "com", labels[0] == "org", labels[0] == "java": // a package, whose domain is written backwards
		return "", false
	case slices.Contains(likelyEndings, ending):
		return ending, !isPlainFile || ending != "org"
	case labels[0] == "www" && last > 1 && len(after) == 0 && at == inFolder:
		return ending, ending != ""
	case !isPossible, isPlainFile:
		return "", false
	case slices.ContainsFunc(labels[:last], isFileWord), before == "config":
		return "", false
	case before != strings.ToLower(before), strings.Trim(before, digits) == "":
		return "", false
	case len(after) == 0:
		return ending, true
	}
	return ending, last > 1 && len(after) == 1 && (ending == "internal" || slices.Contains(hostFileEndings, after[0]))
}
