package categories

import "strings"

// program is all that is known of a program by its name. The zero value stands for one that is
// not in the table. The few rules that depend on one program's arguments are code.
type program struct {
	// family is that of its output, unless its arguments say otherwise. It is Other if there is none.
	family Category
	// toolchain is set instead if it takes a subcommand, a script's name or a target. It is the
	// family to use when that word does not show one.
	toolchain Category
	traits    trait
	// reportVerbs are the subcommands that print a report, for a program that has others too.
	reportVerbs wordList
	// verbOptions may come before the subcommand that is part of its name, and take a value.
	verbOptions wordList
	// verbFlags come there too, and take none. For another program they may: after kubectl, -s
	// is followed by a host.
	verbFlags wordList
	wraps     *wrapper
	views     *viewer
}

// trait is a set of facts about a program.
type trait uint32

const (
	// quiet programs print little or nothing, so their family is secondary.
	quiet trait = 1 << iota
	// ignored programs have no family: they print nothing, or only what the call itself says.
	ignored
	// reports is for a program that prints a report, or nothing, whatever its subcommand is.
	reports
	// filters is for one that only reshapes what is piped to it.
	filters
	// selects is for one that picks some of the lines or values that it is given.
	selects
	// keepsAll is for one that passes on every line that it is piped.
	keepsAll
	// decodes is for a filter that can turn a report into a file's text.
	decodes
	// shell is for one that runs a command line, which then says what its output is.
	shell
	// changesFolder is for cd and the like.
	changesFolder
	// takesVerb is for one whose subcommand is part of its name, as in git diff.
	takesVerb
	// takesTarget is for one whose first operand is the project's own word, unless it is a usual one.
	takesTarget
	// runsInstalled is for a toolchain that also runs installed programs, as in pnpm vitest.
	runsInstalled
	// runsProject is for a toolchain whose "run" starts the project's program, and not a task.
	runsProject
	// edits is for a program that can change files in place.
	edits
	// obscure programs are named only with the care that one outside the table gets.
	obscure
)

// is reports whether the program has any of the traits.
func (p *program) is(traits trait) bool { return p.traits&traits != 0 }

// isWellKnown reports whether the program may be named without evidence that it exists.
func (p *program) isWellKnown() bool { return p != unknownProgram && !p.is(obscure) }

// hasOutput reports whether the program has a family, and prints enough for that to be primary.
func (p *program) hasOutput() bool { return p.family != Other && !p.is(quiet) }

var unknownProgram = &program{}

// programNamed returns the row of a name as programName gives it. It is never nil.
func programNamed(name string) *program {
	if p := programs[name]; p != nil {
		return p
	}
	return unknownProgram
}

// programName drops a program's folder, its Windows ending and its version.
func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	for _, ending := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ending)
	}
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if strings.HasPrefix(name, "py") {
		if base := strings.TrimRight(name, "0123456789."); base == "python" || base == "pypy" || name == "py" {
			return "python"
		}
	}
	return name
}

// These are shared by several rows.
const (
	gitOptions     wordList = "-C -c --git-dir --work-tree"
	repoOptions    wordList = "-R --repo"
	clusterOptions wordList = "-n --namespace --context"
	projectOptions wordList = "-C -F --filter --prefix --dir --cwd --workspace --directory --project --manifest-path"

	gitReports wordList = `status st log shortlog reflog diff diff-tree branch tag remote stash worktree ls-files ls-tree ls-remote
		rev-parse rev-list merge-base describe for-each-ref show-ref check-ignore add rm mv commit checkout switch restore reset
		clean merge rebase cherry-pick revert apply init clone fetch pull push`
	dockerReports  wordList = "ps ls images inspect logs stats top build pull push up down start stop restart rm rmi prune"
	installReports wordList = "install uninstall add remove update upgrade download list outdated"
)

// programs gives the row of each name.
var programs = byWord(programRows)

// programRows is the table. No name is in two rows.
var programRows = map[wordList]*program{
	"git":            {family: ShellGit, traits: takesVerb, reportVerbs: gitReports, verbOptions: gitOptions},
	"hg jj":          {family: ShellGit, traits: takesVerb, reportVerbs: gitReports, verbOptions: repoOptions},
	"svn":            {family: ShellGit, traits: takesVerb, reportVerbs: gitReports},
	"git-lfs gt tig": {family: ShellGit},
	"gh glab":        {family: ShellGH, traits: takesVerb, reportVerbs: "pr mr issue run ci search auth label status", verbOptions: repoOptions},
	"hub":            {family: ShellGH},

	"grep egrep fgrep ggrep rg ag findstr": {family: ShellSearch, traits: filters | selects},
	"select-string sls":                    {family: ShellSearch, traits: filters | selects | reports},
	"ack ast-grep ripgrep ugrep zgrep":     {family: ShellSearch, traits: selects},
	"sg":                                   {family: ShellSearch},

	`ls ll la dir eza exa lsd tree du df stat file locate mdfind cloc tokei
	get-childitem gci get-item gi`: {family: ShellListing, traits: reports},
	"pwd realpath readlink basename dirname get-location resolve-path test-path": {family: ShellListing, traits: quiet | reports},

	"wc":                   {family: ShellListing, traits: filters | reports},
	"find gfind fd fdfind": {family: ShellListing},

	"cat":                               {family: ShellFileView, traits: filters | keepsAll, views: catViewer},
	"bat":                               {family: ShellFileView, traits: filters | keepsAll, views: batViewer},
	"less":                              {family: ShellFileView, traits: filters | keepsAll, views: &viewer{flags: "N R S", showsAll: true}},
	"more":                              {family: ShellFileView, traits: filters | keepsAll, views: plainViewer},
	"nl":                                {family: ShellFileView, traits: filters | keepsAll, views: &viewer{valued: "b n s v w i", showsAll: true}},
	"column expand fold iconv":          {family: ShellFileView, traits: filters | keepsAll},
	"head tail":                         {family: ShellFileView, traits: filters | selects, views: headViewer},
	"sed gsed":                          {family: ShellFileView, traits: filters | selects | edits, views: sedViewer},
	"awk gawk":                          {family: ShellFileView, traits: filters | selects, views: awkViewer},
	"jq":                                {family: ShellFileView, traits: filters | selects, views: jqViewer},
	"cut uniq yq":                       {family: ShellFileView, traits: filters | selects},
	"zcat":                              {family: ShellFileView, traits: filters | decodes, views: plainViewer},
	"base64 xxd":                        {family: ShellFileView, traits: filters | decodes},
	"tac":                               {family: ShellFileView, traits: filters, views: plainViewer},
	"fmt hexdump od sort strings":       {family: ShellFileView, traits: filters},
	"batcat":                            {family: ShellFileView, views: batViewer},
	"get-content gc":                    {family: ShellFileView, views: contentViewer},
	"bzcat xzcat zstdcat dd import-csv": {family: ShellFileView},

	`pytest py.test unittest tox nox jest vitest mocha ava cypress rspec phpunit pest ctest bats
	gotestsum ginkgo nextest karma prove invoke-pester`: {family: ShellTest, traits: reports},
	"playwright": {family: ShellTest, traits: reports | takesVerb},
	"coverage":   {family: ShellTest},

	`eslint oxlint stylelint flake8 pylint mypy pyright basedpyright ty staticcheck govulncheck gosec shellcheck
	rubocop clang-tidy hadolint actionlint yamllint markdownlint markdownlint-cli2 prek swiftlint ktlint phpstan
	knip codespell typos bandit svelte-check invoke-scriptanalyzer`: {family: ShellLint, traits: reports},
	"golangci-lint pre-commit": {family: ShellLint, traits: reports | takesVerb},
	"ruff biome":               {family: ShellLint, traits: takesVerb, reportVerbs: "check lint"},

	"prettier black isort gofmt goimports gofumpt rustfmt shfmt clang-format taplo hk lefthook semgrep": {family: ShellLint},

	"rustc javac kotlinc ninja msbuild webpack tsup configure sphinx-build":                                 {family: ShellBuild, traits: reports},
	"gcc g++ cc c++ clang clang++ cmake esbuild rollup goreleaser nvcc protoc mkdocs hugo pdflatex latexmk": {family: ShellBuild},

	"meson": {family: ShellBuild, reportVerbs: "setup compile test"},

	"pip pip3 apt apt-get dnf apk brew gem mamba":      {family: ShellInstall, traits: takesVerb, reportVerbs: installReports},
	"yum winget choco scoop":                           {family: ShellInstall, reportVerbs: installReports},
	"apt-cache dpkg pacman yay port nvm asdf corepack": {family: ShellInstall},

	"conda micromamba": {family: ShellInstall, traits: takesVerb, reportVerbs: installReports, wraps: &wrapper{verbs: "run", options: "-n -p"}},
	"pipx":             {family: ShellInstall, traits: takesVerb, reportVerbs: installReports, wraps: &wrapper{verbs: "run"}},
	"rustup":           {family: ShellInstall, traits: takesVerb, reportVerbs: installReports, wraps: &wrapper{verbs: "run", operands: 1}},
	"install-module":   {family: ShellInstall, traits: reports},

	"curl wget http https httpie xh grpcurl invoke-webrequest invoke-restmethod iwr irm": {family: ShellHTTP},

	"docker podman":                 {family: ShellContainers, traits: takesVerb, reportVerbs: dockerReports},
	"docker-compose podman-compose": {family: ShellContainers, traits: takesVerb, reportVerbs: dockerReports, verbOptions: "-f -p"},
	"nerdctl":                       {family: ShellContainers, reportVerbs: dockerReports},
	"helm":                          {family: ShellContainers, traits: takesVerb, verbOptions: clusterOptions},
	"kubectl oc": {
		family: ShellContainers, traits: takesVerb, verbOptions: clusterOptions,
		reportVerbs: "logs events top apply delete rollout scale wait",
	},
	"buildah kustomize minikube kind k3d colima skaffold act": {family: ShellContainers},

	`python node ruby php lua java tsx ts-node elixir iex rscript julia
	sqlite3 psql mysql duckdb uvicorn flask streamlit nodemon`: {family: ShellRun},
	"perl": {family: ShellRun, traits: filters | selects | decodes | edits, views: perlViewer},

	"apply_patch applypatch": {family: Edit, traits: reports},

	`mkdir rmdir rm cp mv ln touch chmod chown mktemp sleep wait kill pkill killall date which whereis whoami hostname uname id
	new-item remove-item copy-item move-item start-sleep get-command get-date`: {family: ShellOther, traits: quiet | reports},
	"set-content add-content out-file": {family: ShellOther, traits: quiet | filters | reports},
	"tee":                              {family: ShellOther, traits: quiet | filters | keepsAll, views: &viewer{flags: "a --append"}},
	"tr":                               {family: ShellOther, traits: quiet | filters | keepsAll},
	"gzip gunzip":                      {family: ShellOther, traits: quiet | filters | decodes},
	"rev paste":                        {family: ShellOther, traits: quiet | filters},
	"type open code rsync install truncate patch": {family: ShellOther, traits: quiet},

	// Toolchains.
	"npm": {
		toolchain: ShellRun, traits: takesVerb, verbOptions: projectOptions, verbFlags: "-s",
		wraps: &wrapper{verbs: "exec x", options: "-w --prefix"},
	},
	"pnpm": {
		toolchain: ShellRun, traits: takesVerb | runsInstalled, verbOptions: projectOptions, verbFlags: "-s -r",
		wraps: &wrapper{verbs: "exec dlx", options: "-C -F --filter --dir"},
	},
	"yarn": {
		toolchain: ShellRun, traits: takesVerb | runsInstalled, verbOptions: projectOptions, verbFlags: "-s",
		wraps: &wrapper{verbs: "exec dlx", options: "--cwd"},
	},
	"uv": {
		toolchain: ShellRun, traits: takesVerb, verbOptions: projectOptions,
		wraps: &wrapper{verbs: "run", options: "--with --python -p --project --directory --extra --group --package --env-file"},
	},
	"bun":               {toolchain: ShellRun, traits: takesVerb | runsInstalled, verbOptions: projectOptions, wraps: &wrapper{verbs: "x"}},
	"go":                {toolchain: ShellRun, traits: takesVerb | runsProject, verbOptions: projectOptions, wraps: &wrapper{verbs: "tool"}},
	"cargo":             {toolchain: ShellRun, traits: takesVerb | runsProject, verbOptions: projectOptions},
	"dotnet":            {toolchain: ShellRun, traits: takesVerb | runsProject},
	"poetry pdm pipenv": {toolchain: ShellRun, traits: takesVerb, verbOptions: projectOptions, wraps: &wrapper{verbs: "run"}},
	"deno mise":         {toolchain: ShellRun, traits: takesVerb, verbOptions: projectOptions},
	"bundle":            {toolchain: ShellRun, traits: takesVerb, wraps: &wrapper{verbs: "exec"}},
	"hatch":             {toolchain: ShellRun, wraps: &wrapper{verbs: "run"}},

	"mix swift zig dart flutter composer cabal stack": {toolchain: ShellRun, traits: takesVerb},
	"just task rake turbo":                            {toolchain: ShellRun, traits: takesTarget, verbOptions: "-C -f"},
	"rails nx vite next astro nuxt ng lein":           {toolchain: ShellRun},
	"make gmake":                                      {toolchain: ShellBuild, traits: takesTarget, verbOptions: "-C -f", verbFlags: "-s -r"},
	"gradle gradlew mvn mvnw bazel":                   {toolchain: ShellBuild, traits: takesTarget, verbOptions: "-C -f"},
	"xcodebuild":                                      {toolchain: ShellBuild, traits: reports},
	"sbt":                                             {toolchain: ShellBuild},

	// Wrappers.
	"sudo":       {wraps: &wrapper{options: "-u -g -C -D"}},
	"doas":       {wraps: &wrapper{options: "-u"}},
	"env":        {wraps: &wrapper{options: "-u -C"}},
	"timeout":    {wraps: &wrapper{options: "-k -s --signal --kill-after", operands: 1}},
	"gtimeout":   {wraps: &wrapper{options: "-k -s", operands: 1}},
	"time":       {wraps: &wrapper{options: "-f -o"}},
	"nice watch": {wraps: &wrapper{options: "-n"}},
	"flock":      {wraps: &wrapper{operands: 1}},
	"wsl":        {wraps: &wrapper{options: "-d -u"}},
	"xargs":      {wraps: &wrapper{options: "-I -n -P -L -d -s -J"}},
	"parallel":   {wraps: &wrapper{options: "-j"}},
	"npx":        {wraps: &wrapper{options: "-p --package"}},
	"uvx":        {wraps: &wrapper{options: "--from --with --python"}},
	"direnv":     {wraps: &wrapper{verbs: "exec", operands: 1}},

	"busybox nohup setsid command builtin exec stdbuf unbuffer caffeinate xvfb-run cross-env bunx pnpx rtk": {wraps: &wrapper{}},

	// Programs without a family.
	`echo printf print export set unset source . alias true false : test [ exit return break continue read local trap shift shopt
	setopt ulimit umask yes seq clear hash write-host write-output write-error join-path split-path foreach-object sort-object
	measure-object group-object format-table format-list out-null convertto-json convertfrom-json tee-object ft fl %`: {traits: ignored},
	"cd pushd popd set-location sl push-location pop-location": {traits: ignored | changesFolder},
	"where-object where ? select-object select":                {traits: ignored | selects},
	"out-string": {traits: ignored | keepsAll},
	"bash sh zsh dash ksh fish pwsh powershell cmd eval nix-shell ssh": {traits: shell},
	"tsc vue-tsc tsgo ps pgrep lsof journalctl get-process":            {traits: reports},
	"shasum sha256sum md5sum md5 xcpretty xcbeautify":                  {traits: filters},
	"col ts":                                 {traits: filters | keepsAll},
	"diff":                                   {traits: filters | decodes},
	"comm":                                   {traits: filters | decodes | selects},
	"terraform tofu systemctl aws gcloud az": {traits: takesVerb},
	`nix scp tar zip unzip zstd xz 7z cmp top ss netstat ping dig nc openssl gpg tmux screen man printenv launchctl
	ffmpeg ffprobe magick pdftotext adb xcrun stop-process start-process get-filehash`: {},
	"lnav logcli mawk nawk gojq jaq xq fx htmlq pup xmllint mlr fzf": {traits: obscure | selects},
	"out-host": {traits: obscure | keepsAll},
	"stern":    {traits: obscure | reports},
}
