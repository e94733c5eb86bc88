package bench

import (
	"fmt"
	"path"
	"time"
)

func lsLong(g *gen) Sample {
	names := distinct(40, func() string { return g.snake() + g.pick(".csv", ".json", ".xml") })
	at := g.middle(len(names))
	big := g.between(70_000_000, 99_000_000)
	g.line("total %d", big/1024+1800)
	g.line("drwxr-xr-x 2 app app     4096 Mar  1 09:12 .\ndrwxr-xr-x 9 app app     4096 Mar  1 09:12 ..")
	for i, name := range names {
		size := g.between(200, 90000)
		if i == at {
			size = big
		}
		g.line("-rw-r--r-- 1 app app %8d %s %s", size, g.now.Add(-time.Duration(g.IntN(90000))*time.Minute).Format("Jan _2 15:04"), name)
	}
	return Sample{
		Why: "A long listing, asked for because of its sizes.", Tool: "Bash", Command: "ls -la testdata",
		Facts: []string{names[at], fmt.Sprint(big)}, Question: "Which file is the largest?", Answer: names[at],
	}
}

func findFiles(g *gen) Sample {
	paths := distinct(110, g.goPath)
	at := g.middle(len(paths))
	dir := path.Dir(paths[at])
	for i, p := range paths {
		if i == at {
			g.line("./%[1]s/webhook_signature.go\n./%[1]s/webhook_signature_test.go", dir)
		}
		g.line("./%s", p)
	}
	return Sample{
		Why: "Paths that share their directories.", Tool: "Bash", Command: `find . -name "*.go" -not -path "./vendor/*"`,
		Facts:    []string{"webhook_signature.go", "webhook_signature_test.go", path.Base(dir)},
		Question: "Which file is likely to verify webhooks?", Answer: "webhook_signature.go",
	}
}

// drawTree draws the areas with files of their own, and one more in dispatch.
func (g *gen) drawTree(top, extra string, each int, file func() string) (summary string) {
	total := 0
	g.line("%s", top)
	for i, a := range areas {
		branch := "├── "
		indent := "│   "
		if i == len(areas)-1 {
			branch = "└── "
			indent = "    "
		}
		g.line("%s%s", branch, a)
		files := distinct(g.between(each/2, each), file)
		if a == "dispatch" {
			files = append(files, extra)
		}
		for _, f := range files[:len(files)-1] {
			g.line("%s├── %s", indent, f)
		}
		g.line("%s└── %s", indent, files[len(files)-1])
		total += len(files)
	}
	summary = fmt.Sprintf("%d directories, %d files", len(areas)+1, total)
	g.line("\n%s", summary)
	return summary
}

func treeListing(g *gen) Sample {
	summary := g.drawTree("web/src", "useDriverPosition.ts", 12, func() string { return capitalized(g.ident()) + g.pick(".tsx", ".css") })
	return Sample{
		Why: "A drawn tree, where the lines carry the structure.", Tool: "Bash", Command: "tree web/src",
		Facts:    []string{"useDriverPosition.ts", "dispatch", summary},
		Question: "Which file holds the hook for where a driver is?", Answer: "useDriverPosition.ts",
	}
}

func kubectlPods(g *gen) Sample {
	const row, alphabet = "%-32s%-8s%-19s%-15s%s", "bcdfghjklmnpqrstvwxz2456789"
	var broken string
	restarts := fmt.Sprintf("%d (48s ago)", g.between(12, 90))
	g.line(row, "NAME", "READY", "STATUS", "RESTARTS", "AGE")
	for _, a := range areas {
		set := a + "-" + g.chars(alphabet, 10)
		age := fmt.Sprintf("%dh", g.between(8, 47))
		for i, pod := range distinct(g.between(3, 6), func() string { return set + "-" + g.chars(alphabet, 5) }) {
			if a == "fleet" && i == 1 {
				broken = pod
				g.line(row, pod, "0/1", "CrashLoopBackOff", restarts, age)
			} else {
				g.line(row, pod, "1/1", "Running", "0", age)
			}
		}
	}
	return Sample{
		Why: "A padded table with one unhealthy row.", Tool: "Bash", Command: "kubectl get pods -n parcelry",
		Facts: []string{broken, "CrashLoopBackOff", restarts}, Question: "Which pod is not healthy?", Answer: broken,
	}
}

func globFiles(g *gen) Sample {
	at := g.middle(60)
	want := fmt.Sprintf("%04d_add_vat_number.sql", at+1)
	var name string
	for i := range 60 {
		name = fmt.Sprintf("%04d_%s.sql", i+1, g.snake())
		if i == at {
			name = want
		}
		g.line("%s/db/migrations/%s", projectRoot, name)
	}
	return Sample{
		Why: "Absolute paths in one directory, with an ordinary one wanted.", Tool: "Glob",
		Facts: []string{want, name, "db/migrations"}, Question: "Which migration concerns VAT?", Answer: want,
	}
}
