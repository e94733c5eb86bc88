package bench

import (
	"fmt"
	"strings"
	"time"
)

func (g *gen) subject() string {
	return capitalized(g.pick(verbs...)) + " the " + g.noun() + " " + g.pick(occasions...)
}

func gitLog(g *gen) Sample {
	const subject, reason = "Lower the connection pool to 8", "The replica refuses more than 100 clients"
	hashes := make([]string, 20)
	at := g.middle(len(hashes))
	for i := range hashes {
		hashes[i] = g.hex(40)
		who := g.pick(people...)
		g.now = g.now.Add(-time.Duration(g.between(900, 90000)) * time.Second)
		if i > 0 {
			g.line("")
		}
		g.line("commit %s\nAuthor: %s <%[2]s@example.com>\nDate:   %s\n", hashes[i], who, g.now.Format("Mon Jan 2 15:04:05 2006 -0700"))
		if i == at {
			g.line("    %s\n    \n    %s, and we now run twelve pods.", subject, reason)
			continue
		}
		g.line("    %s", g.subject())
		if g.IntN(2) == 0 {
			g.line("    \n    %s\n    Fixes #%d.", g.symptom(), g.between(200, 999))
		}
	}
	return Sample{
		Why: "A history searched for one change and its reason.", Tool: "Bash", Command: "git log -20",
		Facts:    []string{hashes[at][:7], subject, reason},
		Question: "Which commit changed the connection pool?", Answer: hashes[at][:7],
	}
}

func gitOneline(g *gen) Sample {
	const subject = `Revert "Round tariffs half up"`
	at := g.middle(50)
	hash := g.hex(7)
	for i := range 50 {
		if i == at {
			g.line("%s %s", hash, subject)
		} else {
			g.line("%s %s", g.hex(7), g.subject())
		}
	}
	return Sample{
		Why: "A history that is already dense.", Tool: "Bash", Command: "git log --oneline -50",
		Facts: []string{hash, subject}, Question: "Which commit is a revert?", Answer: hash,
	}
}

func (g *gen) diffHeader(path string) {
	g.line("diff --git a/%[1]s b/%[1]s\nindex %[2]s..%[3]s 100644\n--- a/%[1]s\n+++ b/%[1]s", path, g.hex(7), g.hex(7))
}

func gitDiff(g *gen) Sample {
	const before, after = "if attempt > maxAttempts {", "if attempt >= maxAttempts {"
	paths := distinct(7, g.goPath)
	at := g.middle(len(paths))
	for i, p := range paths {
		g.diffHeader(p)
		n := 0
		for range g.between(1, 2) {
			n += g.between(20, 90)
			g.line(`@@ -%[1]d,7 +%[1]d,7 @@ func (s *Service) %[2]s(ctx context.Context, id string) error {
 	}
 	%[3]s, err := s.store.%[4]s(ctx, id)
 	if err != nil {
-		return err
+		return fmt.Errorf("%[3]s %%s: %%w", id, err)
 	}
 	s.metrics.Inc("%[5]s")
 	return s.publish(ctx, %[3]s)`, n, capitalized(g.ident()), g.noun(), capitalized(g.ident()), g.snake())
		}
		if i == at {
			g.line(`@@ -%[1]d,7 +%[1]d,7 @@ func (s *Service) deliver(ctx context.Context, m Message) error {
 		if s.send(ctx, m) == nil {
 			return nil
 		}
-		%[2]s
+		%[3]s
 			return ErrGaveUp
 		}
 		time.Sleep(backoff(attempt))`, n+45, before, after)
		}
	}
	return Sample{
		Why: "A mechanical change that hides one change of behaviour.", Tool: "Bash", Command: "git diff",
		Facts:    []string{paths[at], before, after},
		Question: "In which file does a loop's limit change?", Answer: paths[at],
	}
}

func gitDiffLock(g *gen) Sample {
	names := distinct(16, func() string { return g.noun() + "-" + g.pick("utils", "codec", "schema", "client") })
	at := g.middle(len(names))
	n := 0
	var from, to string
	g.diffHeader("package-lock.json")
	for i, name := range names {
		major := g.between(1, 4)
		minor := g.IntN(20)
		patch := g.IntN(9)
		versions := [2]string{fmt.Sprintf("%d.%d.%d", major, minor, patch), fmt.Sprintf("%d.%d.%d", major, minor, patch+1)}
		if i == at {
			versions = [2]string{fmt.Sprintf("6.%d.%d", minor, patch), "7.0.1"}
			from = versions[0]
			to = versions[1]
		}
		n += g.between(15, 200)
		g.line("@@ -%[1]d,9 +%[1]d,9 @@\n       }\n     },\n     \"node_modules/%s\": {", n, name)
		for j, v := range versions {
			g.line(`%[1]c      "version": "%[2]s",
%[1]c      "resolved": "https://packages.example.com/%[3]s/-/%[3]s-%[2]s.tgz",
%[1]c      "integrity": "sha512-%[4]s",`, "-+"[j], v, name, g.base64(64))
		}
		g.line("       \"license\": \"MIT\",\n       \"engines\": {\n         \"node\": \">=18\"")
	}
	return Sample{
		Why: "A lock file: the hashes are noise and the versions are not.", Tool: "Bash", Command: "git diff package-lock.json",
		Facts:    []string{"package-lock.json", names[at], from, to},
		Question: "Which package moved to a new major version?", Answer: names[at],
	}
}

func gitStatus(g *gen) Sample {
	paths := distinct(22, g.goPath)
	branch := "feature/" + strings.ReplaceAll(g.snake(), "_", "-")
	conflict := paths[14]
	g.line(`On branch %s
You have unmerged paths.
  (fix conflicts and run "git commit")
  (use "git merge --abort" to abort the merge)

Changes to be committed:`, branch)
	for _, p := range paths[:14] {
		g.line("\t%s   %s", g.pick("modified:", "modified:", "new file:"), p)
	}
	g.line("\nUnmerged paths:\n  (use \"git add <file>...\" to mark resolution)\n\tboth modified:   %s", conflict)
	g.line("\nUntracked files:\n  (use \"git add <file>...\" to include in what will be committed)\n\t.env.local")
	g.line("\t%s\n", strings.Join(paths[15:], "\n\t"))
	return Sample{
		Why: "A merge with one conflict between two lists.", Tool: "Bash", Command: "git status",
		Facts:    []string{branch, "both modified", conflict, ".env.local"},
		Question: "Which file has a conflict?", Answer: conflict,
	}
}
