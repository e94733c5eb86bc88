package categories

import "slices"

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	// verbs are the subcommands with which it does; none means always.
	verbs []string
	// valued lists, between spaces, its options that take the next word.
	valued string
	// own is how many operands of its own precede the command.
	own int
}

var (
	run      = []string{"run"}
	wrappers = map[string]wrapper{
		"sudo": {valued: " -u -g -C -D "}, "doas": {valued: " -u "}, "env": {valued: " -u -C "},
		"timeout": {valued: " -k -s --signal --kill-after ", own: 1}, "gtimeout": {valued: " -k -s ", own: 1},
		"time": {valued: " -f -o "}, "nice": {valued: " -n "}, "watch": {valued: " -n "}, "flock": {own: 1},
		"busybox": {}, "nohup": {}, "setsid": {}, "command": {}, "builtin": {}, "exec": {}, "stdbuf": {}, "unbuffer": {},
		"caffeinate": {}, "xvfb-run": {}, "cross-env": {}, "wsl": {valued: " -d -u "},
		"xargs": {valued: " -I -n -P -L -d -s -J "}, "parallel": {valued: " -j "},
		"npx": {valued: " -p --package "}, "bunx": {}, "pnpx": {}, "uvx": {valued: " --from --with --python "},
		"rtk":    {},
		"uv":     {verbs: run, valued: " --with --python -p --project --directory --extra --group --package --env-file "},
		"poetry": {verbs: run}, "pipenv": {verbs: run}, "pdm": {verbs: run}, "hatch": {verbs: run}, "pipx": {verbs: run},
		"conda": {verbs: run, valued: " -n -p "}, "micromamba": {verbs: run, valued: " -n -p "},
		"rustup": {verbs: run, own: 1}, "direnv": {verbs: []string{"exec"}, own: 1},
		"bundle": {verbs: []string{"exec"}}, "bun": {verbs: []string{"x"}}, "go": {verbs: []string{"tool"}},
		"npm":  {verbs: []string{"exec", "x"}, valued: " -w --prefix "},
		"pnpm": {verbs: []string{"exec", "dlx"}, valued: " -C -F --filter --dir "},
		"yarn": {verbs: []string{"exec", "dlx"}, valued: " --cwd "},
	}
)

// unwrap returns the command that a program only passes on.
func unwrap(name string, args []string) ([]string, bool) {
	after := func(separator string) ([]string, bool) {
		i := slices.Index(args, separator)
		return args[i+1:], i >= 0 && i+1 < len(args)
	}
	first := ""
	if len(args) > 0 {
		first = args[0]
	}
	switch {
	case name == "mise" && (first == "x" || first == "exec"), name == "dotenv", name == "op", name == "doppler":
		return after("--")
	case name == "nix" && hasAny(args, "-c"):
		return after("-c")
	case name == "nix":
		return after("--command")
	case name == "python":
		i := slices.Index(args, "-m")
		if i < 0 || i+1 == len(args) || len(operands(args[:i], " -W -X ")) > 0 {
			return nil, false
		}
		args = args[i:]
		module := args[1]
		if module == "build" || module == "compileall" || module == "py_compile" {
			return []string{"make"}, true
		}
		return args[1:], programs[module].loud != 0 && module != "http" || module == "uv"
	case name == "command" && (first == "-v" || first == "-V"):
		return []string{"which"}, true
	case name == "rtk" && first == "read":
		return append([]string{"cat"}, args[1:]...), true
	case name == "rtk" && (first == "proxy" || first == "err" || first == "test" || first == "summary"):
		return args[1:], true
	case name == "rtk" && first == "lint":
		return []string{"eslint"}, true
	}
	w, ok := wrappers[name]
	if !ok {
		return nil, false
	}
	args = operands(args, w.valued)
	if w.verbs != nil {
		if len(args) == 0 || !slices.Contains(w.verbs, args[0]) {
			return nil, false
		}
		args = operands(args[1:], w.valued)
	}
	args = args[min(w.own, len(args)):]
	return args, len(args) > 0 || name == "xargs"
}
