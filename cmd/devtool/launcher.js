#!/usr/bin/env node
// The npm package's command. It starts the native program, which another package holds, and
// ends as that does. The program gets this process's own input and outputs, so nothing here may
// touch process.stdin or process.stdout: Node would make a pipe non-blocking.
"use strict";

const { spawn } = require("child_process");
const { signals } = require("os").constants;
const path = require("path");
const { name, version, optionalDependencies } = require("./package.json");

const isWindows = process.platform === "win32";

function fail(message) {
  console.error(`session-replay: ${message}`);
  process.exit(1);
}

function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const wanted = `${name}-${platform}`;
  if (!optionalDependencies[wanted]) {
    fail(`this package has no program for ${platform}.\nBuild it from the source: go install ./cmd/session-replay`);
  }
  const nextStep =
    `From files, install session-replay.tgz and session-replay-${platform}.tgz together.\n` +
    "From a registry, install again, and do not omit optional dependencies.";
  let manifest;
  try {
    manifest = require.resolve(`${wanted}/package.json`);
  } catch {
    fail(`the package that holds the program for ${platform} is missing.\n${nextStep}`);
  }
  const found = require(manifest).version;
  if (found !== version) {
    fail(`the launcher is version ${version}, but the program is ${found}.\n${nextStep}`);
  }
  return path.join(path.dirname(manifest), isWindows ? "session-replay.exe" : "session-replay");
}

// dieBy ends this process by a signal, so that a shell sees what it would without the launcher.
function dieBy(signal) {
  process.exitCode = 128 + signals[signal];
  if (signal !== "SIGKILL") {
    // Node ignores SIGPIPE. Removing a signal's last listener brings back what the system does.
    process.on(signal, () => {});
    process.removeAllListeners(signal);
  }
  process.kill(process.pid, signal);
}

const program = findProgram();

// The listeners come first, so that no signal leaves the program running alone.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) {
  // Windows sends Ctrl-C to both processes, and kill would give the program no time to clean up.
  process.on(signal, () => isWindows || child.kill(signal));
}
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start ${program}: ${error.code}.\nInstall the package again.`));
child.on("exit", (status, signal) => (signal ? dieBy(signal) : process.exit(status)));
