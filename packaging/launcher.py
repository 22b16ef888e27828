"""The first code that a bundle runs."""

import multiprocessing
import os
import sys

# Numba's name for the processor that the bundle's kernels are compiled for, and what it must have.
_BASELINES = {
    "x86": ("x86-64-v3", "avx,avx2,bmi,bmi2,f16c,fma,lzcnt,movbe"),
    "arm": ("apple-m1" if sys.platform == "darwin" else "generic", "neon"),
}


def choose_processor() -> bool:
    """Use the kernels that the bundle brings if this processor can; otherwise it compiles its own.

    So a whole classroom runs the same machine code, and gets the same digits from a chaotic run.
    """
    from llvmlite import binding

    # Of this process: on ARM Windows it is an emulated x86 one, whatever the machine is called.
    arm = binding.get_process_triple().startswith(("arm64", "aarch64"))
    name, needs = _BASELINES["arm" if arm else "x86"]
    features = needs.split(",")
    if "NUMBA_CPU_NAME" in os.environ:
        return False
    if not arm and not all(map(binding.get_host_cpu_features().get, features)):
        return False
    os.environ.update(NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES=",".join(f"+{f}" for f in features))
    return True


if __name__ == "__main__":
    multiprocessing.freeze_support()  # a compiler process starts here too, and goes no further
    from nnstudio.cli import main

    if not {"--version", "--help", "-h"} & set(sys.argv):
        choose_processor()
    sys.exit(main())
