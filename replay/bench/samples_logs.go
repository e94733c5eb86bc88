package bench

import (
	"fmt"
	"strings"
	"time"
)

func (g *gen) library() string { return g.noun() + g.pick("kit", "lib", "tools", "codec") }

func ciJob(g *gen) Sample {
	const problem = `column "customs_code" of relation "parcels" already exists`
	log := func(format string, args ...any) {
		for _, l := range splitLines(fmt.Sprintf(format, args...)) {
			g.line("%s %s", g.tick(900*time.Millisecond).Format("2006-01-02T15:04:05.0000000Z"), l)
		}
	}
	step := func(command string) {
		log("##[group]Run %[1]s\n%[1]s\nshell: /usr/bin/bash -e {0}\n##[endgroup]", command)
	}
	step("go mod download -x")
	for _, name := range distinct(16, g.library) {
		log("# get https://modules.example.com/example.com/%s/@v/v1.%d.0.zip: 200 OK (0.%03ds)", name, g.IntN(20), g.IntN(400))
	}
	step("make migrate")
	var migration string
	for i := range 28 {
		migration = fmt.Sprintf("%04d_%s.sql", i+1, g.snake())
		log("applying %s", migration)
	}
	log("pq: %s\nmake: *** [Makefile:48: migrate] Error 1\n##[error]Process completed with exit code 2.", problem)
	step("docker compose down")
	for _, a := range areas {
		log(" Container parcelry-%[1]s-1  Stopping\n Container parcelry-%[1]s-1  Stopped\n Container parcelry-%[1]s-1  Removed", a)
	}
	log("Post job cleanup.\nCleaning up orphan processes")
	return Sample{
		Why: "Every line has a time, and clean-up follows the failure.", Tool: "Bash",
		Command:  "curl -s https://ci.example.com/parcelry/jobs/7714/log",
		Facts:    []string{migration, problem, "Makefile:48", "exit code 2"},
		Question: "Which migration failed?", Answer: migration,
	}
}

func dockerBuild(g *gen) Sample {
	const warning = "SecretsUsedInArgOrEnv"
	base := g.hex(64)
	image := g.hex(64)
	g.line("#1 [internal] load build definition from Dockerfile\n#1 transferring dockerfile: 612B done\n#1 DONE 0.0s\n")
	g.line("#2 [1/4] FROM images.example.com/base:12@sha256:%s", base)
	for range 4 {
		layer := g.hex(64)
		size := g.between(12, 60)
		for part := 1; part <= 3; part++ {
			g.line("#2 sha256:%s %d.%02dMB / %d.00MB %d.%ds", layer, size*part/4, g.IntN(100), size, part, g.IntN(10))
		}
		g.line("#2 extracting sha256:%s 0.%ds done", layer, g.between(1, 9))
	}
	g.line("#2 DONE 6.4s\n\n#3 [2/4] RUN apt-get update && apt-get install -y parcelry-runtime")
	names := distinct(18, g.library)
	for i, name := range names {
		g.line("#3 %d.%03d Get:%d http://mirror.example.com/debian stable/main amd64 %s amd64 %s-1 [%d kB]", 1+i/2, i%2*500+g.IntN(500), i+1, name, g.version(), g.between(20, 900))
	}
	slow := fmt.Sprintf("%d.%ds", g.between(110, 190), g.IntN(10))
	g.line("#3 DONE 14.2s\n\n#4 [3/4] COPY . .\n#4 DONE 0.8s\n\n#5 [4/4] RUN make assets\n#5 DONE %s\n", slow)
	g.line("#6 exporting to image\n#6 exporting layers 1.9s done\n#6 writing image sha256:%s done", image)
	g.line("#6 naming to images.example.com/parcelry:dev done\n#6 DONE 2.0s\n\n 1 warning found (use docker --debug to expand):")
	g.line(` - %s: Do not use ARG or ENV instructions for sensitive data (ARG "API_TOKEN") (line 3)`, warning)
	return Sample{
		Why: "A build that succeeds, read to learn why it is slow.", Tool: "Bash",
		Command:  "docker build --progress=plain -t images.example.com/parcelry:dev .",
		Facts:    []string{"RUN make assets", slow, image[:12], warning},
		Question: "Which build step took longest?", Answer: "make assets",
	}
}

func pipInstall(g *gen) Sample {
	const reason = "drops leading zeros in postcodes"
	names := distinct(26, g.library)
	at := g.middle(len(names))
	installed := make([]string, len(names))
	g.line("Looking in indexes: https://packages.example.com/simple")
	for i, name := range names {
		version := g.version()
		size := g.between(20, 900)
		installed[i] = name + "-" + version
		g.line("Collecting %s==%s (from -r requirements.txt (line %d))", name, version, i+1)
		g.line("  Downloading https://packages.example.com/files/%s-py3-none-any.whl (%d kB)", installed[i], size)
		if size > 500 {
			g.line("     %s %[2]d.0/%[2]d.0 kB %d.1 MB/s eta 0:00:00", strings.Repeat("━", 40), size, g.between(2, 30))
		}
		if i == at {
			g.line("WARNING: The candidate selected for download or install is a yanked version: '%s' candidate (version %s)", name, version)
			g.line("Reason for being yanked: %s", reason)
		}
	}
	g.line("Installing collected packages: %s\nSuccessfully installed %s", strings.Join(names, ", "), strings.Join(installed, " "))
	return Sample{
		Why: "An install that succeeds, with a warning on the way.", Tool: "Bash", Command: "pip install -r requirements.txt",
		Facts:    []string{installed[at], "yanked version", reason, "Successfully installed"},
		Question: "Why was one of the packages yanked?", Answer: reason,
	}
}

func serviceLog(g *gen) Sample {
	const problem = "certificate has expired or is not yet valid"
	at := g.middle(60)
	job := "job_" + g.hex(8)
	for i := range 60 {
		if i == at {
			g.line(`{"time":%q,"level":"ERROR","msg":"job abandoned","job":%q,"host":"labels.carrier.test","err":"x509: %s"}`, g.stamp(time.Second), job, problem)
			continue
		}
		g.line(`{"time":%q,"level":"INFO","msg":%q,"job":"job_%s","queue":%q,"duration_ms":%d}`,
			g.stamp(4*time.Second), g.pick("job done", "job done", "job deferred"), g.hex(8), g.area(), g.between(3, 800))
	}
	return Sample{
		Why: "A log with a JSON object on each line.", Tool: "Bash", Command: "docker logs --tail 60 parcelry-worker-1",
		Facts: []string{job, "labels.carrier.test", problem}, Question: "Which job was abandoned?", Answer: job,
	}
}

func accessLog(g *gen) Sample {
	at := g.middle(80)
	path := fmt.Sprintf("/v2/manifests/%d/close", g.between(10000, 99999))
	for i := range 80 {
		request := fmt.Sprintf("GET /v2/%s/%d", g.noun(), g.between(10000, 99999))
		status := g.pick("200", "200", "200", "200", "404")
		if i == at {
			request = "POST " + path
			status = "502"
		}
		g.line(`192.0.2.%d - - [%s] "%s HTTP/1.1" %s %d "-" "parcelry-%s/2.4"`, g.between(2, 40),
			g.tick(3*time.Second).Format("02/Jan/2006:15:04:05 -0700"), request, status, g.between(600, 4999), g.pick("ios", "android", "cli"))
	}
	return Sample{
		Why: "Only a status code marks the failure.", Tool: "Bash", Command: "docker logs --tail 80 parcelry-proxy-1",
		Facts: []string{path, "502"}, Question: "Which path got a server error?", Answer: path,
	}
}

func (g *gen) javaFrames(n int) {
	for range n {
		class := g.pick("Filter", "Handler", "Dispatch", "Proxy", "Session") + g.pick("Chain", "Adapter", "Invoker", "Support")
		g.line("\tat com.example.framework.%s.%s.%s(%[2]s.java:%[4]d)", g.pick("web", "core", "tx"), class, g.pick("invoke", "proceed", "handle", "doFilter"), g.between(40, 900))
	}
}

func javaStack(g *gen) Sample {
	const cause = `Cannot invoke "java.math.BigDecimal.multiply(java.math.BigDecimal)" because "rate" is null`
	outer := fmt.Sprintf("InvoiceService.java:%d", g.between(40, 300))
	inner := fmt.Sprintf("DutyCalculator.java:%d", g.between(40, 300))
	message := fmt.Sprintf("could not close invoice %d", g.between(10000, 99999))
	g.line("Exception in thread \"main\" com.example.parcelry.billing.BillingException: %s", message)
	g.line("\tat com.example.parcelry.billing.InvoiceService.close(%s)", outer)
	g.javaFrames(38)
	g.line("\tat com.example.parcelry.Main.main(Main.java:21)\nCaused by: java.lang.NullPointerException: %s", cause)
	g.line("\tat com.example.parcelry.customs.DutyCalculator.dutyFor(%s)", inner)
	g.javaFrames(14)
	g.line("\t... 40 more")
	return Sample{
		Why: "The root cause lies between two runs of framework frames.", Tool: "Bash", Command: "java -jar build/billing.jar close-month",
		Facts:    []string{message, outer, "NullPointerException", cause, inner},
		Question: "At which file and line is the root cause thrown?", Answer: inner,
	}
}

func nodeStack(g *gen) Sample {
	const message = "Cannot read properties of undefined (reading 'postcode')"
	own := fmt.Sprintf("src/labels/render.js:%d", g.between(20, 200))
	frames := func(n int) {
		for range n {
			g.line("    at %s.%s (%s/node_modules/%s/lib/%s.js:%d:%d)", g.pick("Layer", "Runner", "Object"), g.pick("next", "run", "apply", "visit"),
				projectRoot, g.pick("sheetkit", "jobloop"), g.pick("index", "compile", "queue"), g.between(10, 600), g.between(3, 40))
		}
	}
	g.line("%s/node_modules/sheetkit/lib/field.js:57\n    return scope[key];\n                ^\n\nTypeError: %s", projectRoot, message)
	g.line("    at lookup (%s/node_modules/sheetkit/lib/field.js:57:17)", projectRoot)
	frames(8)
	g.line("    at renderLabel (%s/%s:18)", projectRoot, own)
	frames(13)
	g.line("    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)\n\nNode.js v20.15.1")
	return Sample{
		Why: "The project's only frame is among those of libraries.", Tool: "Bash", Command: "node --stack-trace-limit=50 scripts/print-labels.js",
		Facts:    []string{"TypeError", message, "renderLabel", own},
		Question: "Which file and line of the project's own code is in the trace?", Answer: own,
	}
}
