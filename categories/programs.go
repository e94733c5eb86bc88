package categories

import (
	"regexp"
	"strings"
)

// programs lists those whose family does not depend on their arguments.
var programs = table(map[Label]string{
	loud(ShellGit):    "git tig jj hg svn git-lfs gt",
	loud(ShellGH):     "gh glab hub",
	loud(ShellSearch): `grep egrep fgrep zgrep ggrep rg ripgrep ag ack ugrep ast-grep sg findstr select-string sls`,
	loud(ShellListing): `ls ll la dir eza exa lsd tree find gfind fd fdfind du df stat file wc locate mdfind cloc tokei
		get-childitem gci get-item gi`,
	loud(ShellFileView): `cat zcat zstdcat xzcat bzcat head tail sed gsed awk gawk nl bat batcat less more tac jq yq cut sort uniq column xxd od
		hexdump strings iconv expand fold fmt dd base64 get-content gc import-csv`,
	loud(ShellTest): `pytest py.test unittest tox nox jest vitest mocha ava playwright cypress rspec phpunit pest ctest bats
		gotestsum ginkgo nextest coverage karma prove invoke-pester`,
	loud(ShellLint): `eslint oxlint biome prettier stylelint ruff flake8 pylint mypy pyright basedpyright ty black isort
		golangci-lint staticcheck gofmt goimports gofumpt govulncheck gosec rustfmt shellcheck shfmt rubocop
		clang-format clang-tidy hadolint actionlint yamllint markdownlint markdownlint-cli2 pre-commit prek hk lefthook
		swiftlint ktlint phpstan knip taplo codespell typos semgrep bandit svelte-check invoke-scriptanalyzer`,
	loud(ShellBuild): `gcc g++ cc c++ clang clang++ rustc javac kotlinc cmake ninja meson msbuild webpack esbuild rollup tsup
		goreleaser nvcc protoc configure sphinx-build mkdocs hugo pdflatex latexmk`,
	loud(ShellInstall): `pip pip3 pipx apt apt-get apt-cache dpkg dnf yum apk pacman yay brew port gem conda mamba micromamba
		rustup nvm asdf winget choco scoop corepack install-module`,
	loud(ShellHTTP): "curl wget http https httpie xh grpcurl invoke-webrequest invoke-restmethod iwr irm",
	loud(ShellContainers): `docker docker-compose podman podman-compose nerdctl buildah kubectl helm kustomize minikube kind
		k3d oc colima skaffold act`,
	loud(ShellRun): `python node ruby perl php lua java tsx ts-node elixir iex rscript julia sqlite3 psql mysql duckdb
		uvicorn flask streamlit nodemon`,
	loud(Edit):          "apply_patch applypatch",
	quiet(ShellListing): "pwd realpath readlink basename dirname get-location resolve-path test-path",
	quiet(ShellOther): `mkdir rmdir rm cp mv ln touch chmod chown mktemp sleep wait kill pkill killall date which whereis type
		whoami hostname uname id tee open code gzip gunzip rsync install truncate patch tr rev paste
		new-item remove-item copy-item move-item set-content add-content out-file start-sleep get-command get-date`,
})

// unseen are looked through: they print nothing, or only what the call itself says.
var unseen = table(map[bool]string{
	true: `cd pushd popd echo printf print export set unset source . alias true false : test [ exit return break continue
		read local trap shift shopt setopt ulimit umask yes seq clear hash
		set-location sl push-location pop-location write-host write-output write-error join-path split-path
		foreach-object where-object select-object sort-object measure-object group-object format-table format-list
		out-string out-null convertto-json convertfrom-json tee-object select where ft fl % ?`,
})

// filters only reshape what a pipe gives them.
var filters = table(map[bool]string{
	true: `grep egrep fgrep ggrep rg ag findstr select-string sls cat head tail sed gsed awk gawk perl nl bat less more tac jq yq
		cut sort uniq column col tr wc tee xxd od hexdump strings base64 rev paste fold fmt iconv expand gzip gunzip zcat ts diff comm
		shasum sha256sum md5sum md5 xcpretty xcbeautify out-file set-content add-content`,
})

// verbs gives the family of a toolchain's subcommand, or of a task with that
// word in its name.
var verbs = table(map[Category]string{
	ShellTest: "test tests t spec specs e2e nextest bench coverage cover cov jest vitest pytest insta verify",
	ShellLint: `lint linter vet clippy fmt format check typecheck tsc types eslint prettier credo dialyzer audit deny fix
		analyze precommit`,
	ShellBuild: "build compile generate gen assemble package bundle doc docs dist release clean all b",
	ShellInstall: `install i add remove rm uninstall update upgrade get mod deps sync lock restore ci tidy download fetch
		outdated venv pip tool tree why ls list view info use`,
	ShellRun: "run r start dev serve server preview eval",
})

// toolchains take a subcommand, a script's name or a target. The value is the
// family of one that says nothing about itself.
var toolchains = table(map[Category]string{
	ShellRun: `npm pnpm yarn bun deno go cargo mix dotnet swift zig dart flutter uv poetry pdm hatch pipenv bundle composer
		mise just task rake rails turbo nx vite next astro nuxt ng cabal stack lein`,
	ShellBuild: "make gmake gradle gradlew mvn mvnw sbt bazel xcodebuild",
})

var camelHump = regexp.MustCompile(`([a-z])([A-Z])`)

// taskFamily reads a name such as test:unit, lint-fix or testDebug.
func taskFamily(name string) (Category, bool) {
	if category, ok := verbs[name]; ok {
		return category, true
	}
	family := Other
	for word := range strings.FieldsFuncSeq(strings.ToLower(camelHump.ReplaceAllString(name, "$1-$2")), func(r rune) bool { return r < '0' || r == ':' || r == '_' }) {
		// Tests go before lint, and lint before builds: "build-tests" is about tests.
		if category := verbs[word]; len(word) > 2 && category != Other && (family == Other || category < family) {
			family = category
		}
	}
	return family, family != Other
}
