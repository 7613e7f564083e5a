# Runs this folder under LLVM's own lit and FileCheck:
#
#   go build -o /tmp/opt ./cmd/opt
#   "$(llvm-config-22 --bindir)/lit" -sv -Dopt=/tmp/opt test
import atexit
import os
import platform
import shlex
import shutil
import subprocess
import tempfile

import lit.formats

opt = lit_config.params.get("opt")
if not opt or not os.path.isfile(opt):
    lit_config.fatal("name the binary built from cmd/opt with -Dopt=PATH")
llvm = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()

scratch = tempfile.mkdtemp(prefix="loopopt-lit-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)

# As under `go test`, a plain `opt` is ours, and LLVM's other tools have no plain names.
tools = os.path.join(scratch, "bin")
os.mkdir(tools)
os.symlink(os.path.abspath(opt), os.path.join(tools, "opt"))
for name in "FileCheck", "not", "count":
    os.symlink(os.path.join(llvm, name), os.path.join(tools, name))

config.name = "loopopt"
# As under `go test`, each test starts in an empty folder of its own.
config.test_format = lit.formats.ShTest(execute_external=True, preamble_commands=["mkdir %t.cwd && cd %t.cwd"])
config.suffixes = [".ll"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(scratch, "run")
config.environment["PATH"] = tools + os.pathsep + config.environment["PATH"]
config.available_features |= {"llvm", "system-" + platform.system().lower(), platform.machine().replace("arm64", "aarch64")}
config.substitutions += [
    (r"%opt\b", "opt"),
    (r"%llvm-opt\b(?!-)", shlex.quote(llvm) + "/opt"),
    (r"%(?=llvm-[a-z]|(clang|lli|llc)\b)", shlex.quote(llvm) + "/"),
]
