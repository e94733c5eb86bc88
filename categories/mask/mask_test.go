package mask

import (
	"regexp"
	"strings"
	"testing"
)

var tagDigits = regexp.MustCompile(`\((host|key|account)-[0-9a-f]{3}\)`)

func check(t *testing.T, mask func(string) string, cases map[string]string) {
	t.Helper()
	for name, want := range cases {
		masked := mask(name)
		if got := tagDigits.ReplaceAllString(masked, "<$1>"); got != want {
			t.Errorf("%s becomes %s, want %s", name, got, want)
		}
		if again := mask(masked); again != masked {
			t.Errorf("%s becomes %s when it is masked again", masked, again)
		}
		if masked != "" && !IsMasked(masked) {
			t.Errorf("%s does not count as masked", masked)
		}
	}
}

func checkUnchanged(t *testing.T, mask func(string) string, names string) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		if got := mask(name); got != name || IsMasked(got) {
			t.Errorf("%s becomes %s", name, got)
		}
	}
}

func TestFile(t *testing.T) {
	check(t, File, map[string]string{
		`\\payroll\share\a.txt`:                            `\\<host>\share\a.txt`,
		`\\?\UNC\payroll\share\a.txt`:                      `\\?\UNC\<host>\share\a.txt`,
		"//payroll.corp.example/share/a.txt":               "//<host>/share/a.txt",
		"/net/vault/a.txt":                                 "/net/<host>/a.txt",
		"/Volumes/nas.local/a.txt":                         "/Volumes/<host>/a.txt",
		"/Volumes/192.168.1.20-1/a.txt":                    "/Volumes/<host>-1/a.txt",
		"/gvfs/smb-share:server=nas,share=hr,user=ann/a":   "/gvfs/smb-share:server=<host>,share=hr,user=***/a",
		"/app/deploy@build:/srv/a.go":                      "/app/***@<host>:/srv/a.go",
		"/app/build:/srv/a.go":                             "/app/<host>:/srv/a.go",
		"/app/ann:letmein@db/a.go":                         "/app/***@<host>/a.go",
		"/home/ann@acme.com/a.go":                          "/home/***@<host>/a.go",
		"/var/www/shop.acme.de/index.php":                  "/var/www/<host>/index.php",
		"/var/www/www.acme.shop/index.php":                 "/var/www/<host>/index.php",
		"/var/www/acme.pl/index.php":                       "/var/www/<host>/index.php",
		"/var/www/acme.plumbing/index.php":                 "/var/www/<host>/index.php",
		"/srv/api.acme.in/index.php":                       "/srv/<host>/index.php",
		"/srv/acme.studio/a.go":                            "/srv/<host>/a.go",
		"nginx/sites-available/shop.acme.store":            "nginx/sites-available/<host>",
		"nginx/sites-enabled/acme.pl.conf":                 "nginx/sites-enabled/<host>.conf",
		"letsencrypt/live/mail.acme.digital/cert.pem":      "letsencrypt/live/<host>/cert.pem",
		"/etc/hosts.d/nas.local":                           "/etc/hosts.d/<host>",
		"sites/acme.com.conf":                              "sites/<host>.conf",
		"sites/api.acme.co.uk":                             "sites/<host>",
		"certs/db.prod.internal.pem":                       "certs/<host>.pem",
		"registry/packages.acme.org-1949cf8c/a.rs":         "registry/<host>-1949cf8c/a.rs",
		"logs/web-10.0.3.17.log":                           "logs/web-<host>.log",
		"logs/ip-10-0-3-17/fd00:1::2f.log":                 "logs/<host>/<host>.log",
		"AWSLogs/123456789012/a.json":                      "AWSLogs/************/a.json",
		"/tmp/ghp_abcdefghij0123456789.txt":                "/tmp/<key>.txt",
		"/tmp/aB3dE5gH7jK9mN1pQ3sT5vW7/a.txt":              "/tmp/<key>/a.txt",
		"/home/a/.claude/projects/-srv-acme-com/memory.md": "/home/a/.claude/projects/<host>/memory.md",
	})
	checkUnchanged(t, File, `main.go v1.2.3/a.go example.test.ts node_modules/@scope/pkg/index.d.ts .env.local .env.example
		.env.production.local settings.local.json config.yml.example docker-compose.dev.yml Dockerfile.dev README.de.md notes.org logo.ai
		deploy.sh lib.rs setup.py Makefile.in config.h.in main.tf.example vite.config.local System.Net.Http.dll Foo.IO/a.cs Code.app/Info.plist com.acme.app/a.xml
		icon@2x.png v5@v5.16.4/a.go pkg@latest/a.js lib-1.2.3.4.jar v1.2.3.4/a 4.0.0.0/a.dll 10.0.19041.0/a.h app.service.test.ts
		vendor/github.com/pkg/errors/errors.go socket.io/socket.io.js C:/Users/ann/a.cs C:\src\a.cs \\?\C:\a.cs //wsl$/Ubuntu/a.go
		/Volumes/Data/a.go 202602102056_add_users.sql 20260210205642_add_users.sql 11111111-1111-4111-8111-111111111111.jsonl
		toolu_019CpL49DWBenUxVVCWEXz3L.txt Base64EncodedOAuth2TokenProvider.java 2026-12-01T10:00:05.log task-runner-configuration.md
		/home/a/.claude/projects/-home-a-compiler/memory.md std::vec.html run.pl README.md build.sh /var/www/index.php
		sites-available/default.conf /var/www/html.old/a.php user.store.ts discord.py/a.py app.test.py`)
}

func TestName(t *testing.T) {
	check(t, Name, map[string]string{
		"fix/login-on-api.acme.com":          "fix/<host>",
		"deploy/acme.shop":                   "deploy/<host>",
		"/var/www/acme.pl":                   "/var/www/<host>",
		"hotfix/10.0.0.5":                    "hotfix/<host>",
		"/srv/acme.org":                      "/srv/<host>",
		"deploy:acme.dev":                    "deploy:<host>",
		"try-sk-ant-api03-abcdef":            "try-<key>",
		"tmp/password=letmein":               "tmp/password=***",
		"mcp__db.acme.com__query":            "mcp__<host>__query",
		"mcp__db_acme_com__query":            "mcp__<host>__query",
		"mcp__10_0_0_5_8080":                 "mcp__<host>",
		"mcp__claude_ai_wiki_acme_io__find":  "mcp__claude_ai_<host>__find",
		"PreToolUse:mcp__db_acme_com__query": "PreToolUse:mcp__<host>__query",
		"mcp__db__ping_db.acme.net":          "mcp__db__<host>",
	})
	checkUnchanged(t, Name, `main release/1.2.3 release/1.2.x dependabot/npm_and_yarn/@types/node-20.1.0 PostToolUse:Bash
		superpowers:brainstorming container.exec mcp__claude_ai_Google_Drive__search mcp__file_io__read mcp__postgres_local__query
		mcp__plugin_context7_docs mcp__my_company__find mcp__claude_ai_my_org x86_64-linux-gnu-gcc 2.1.358 /home/ann/next.js
		build.sh run.all.sh fix/setup.py docs/README.md`)
}

func TestModel(t *testing.T) {
	check(t, Model, map[string]string{
		"https://admin:letmein@llm.corp.example/v1/small": "https://***@<host>/v1/small",
		"https://admin:let/me!in@llm/small?key=abc":       "https://***@<host>/small",
		"http://[fd00::1]:8080/small":                     "http://<host>/small",
		"admin:letmein@llm/small":                         "***@<host>/small",
		"admin:p@ss@10.0.0.5:80/small":                    "***@<host>:80/small",
		"bob:hun/ter2@buildbox/small":                     "***@<host>/small",
		"gpu-box:11434/llama3":                            "<host>/llama3",
		"llm.acme.zz/small":                               "<host>/small",
		"arn:aws:bedrock:eu-west-1:123456789012:x/abc":    "arn:aws:bedrock:eu-west-1:************:x/abc",
		"projects/acme-prod/locations/eu/endpoints/7":     "projects/<account>/locations/eu/endpoints/7",
		"gw/abcdef01abcdef01abcdef01abcdef01/small":       "gw/<key>/small",
		"two words":              "",
		strings.Repeat("a", 201): "",
	})
	checkUnchanged(t, Model, `claude-opus-4-5@20251101 anthropic:claude-opus-4-5@default us.anthropic.claude-opus-4-5-v1:0 gpt-5.6-codex
		k3[1m] llama3.1:8b @cf/meta/llama-3 openrouter/z-ai/glm-4.6 arn:aws:bedrock:us-east-1::foundation-model/x`)
}

func TestHostsStayApart(t *testing.T) {
	if Name("a.acme.com") == Name("b.acme.com") || Name(`\\NAS\x`)[2:12] != Name("//nas/x")[2:12] {
		t.Error("a tag does not go with its host")
	}
	if Model("https://a:one@llm/x") != Model("https://a:two@llm/x") {
		t.Error("something of the password is left")
	}
}

func FuzzName(f *testing.F) {
	for _, seed := range []string{`\\a\b`, "https://a:b@c/d?e", "mcp__a_com__b", "a-10.0.0.1.b.com"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, mask := range []func(string) string{Name, File, Server, Model} {
			if got := mask("https://ann:zqletmein@zqvault/" + text); strings.Contains(got, "ann:zqletmein@zqvault") && !strings.Contains(text, "zq") {
				t.Errorf("the login is left in %q", got)
			}
			mask(text)
		}
	})
}

// A rule is skipped unless a name holds one of its clues, so each form needs a clue of its own.
func TestEachFormHasAClue(t *testing.T) {
	cases := map[string]string{
		"ip-10-0-0-7":         "<host>",
		"ec2-10-0-0-7":        "<host>",
		"a/projects/--nas-a":  "a/projects/<host>",
		"a/projects/-a-com":   "a/projects/<host>",
		`a\projects\-a-com`:   `a\projects\<host>`,
		`a\projects\C--a-com`: `a\projects\<host>`,
	}
	for prefix := range strings.FieldsSeq(`sk-ant- sk- pk_live_ rk_ ghp_ ghu_ hf_ npm_ gsk_ github_pat_ glpat- xoxb-
		AIza AKIA ASIA eyJabcdefgi.`) {
		cases[prefix+"ABCDEFGHIJKLMNOP"] = "<key>"
	}
	for folder := range strings.FieldsSeq("www vhosts domains htdocs certs.d letsencrypt/live letsencrypt/archive") {
		cases[folder+"/acme.plumbing/a"] = folder + "/<host>/a"
	}
	for folder := range strings.FieldsSeq("sites-available sites-enabled hosts.d vhosts.d letsencrypt/renewal") {
		cases[folder+"/acme.plumbing"] = folder + "/<host>"
	}
	check(t, File, cases)
}
