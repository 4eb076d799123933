"""tools/package."""

from bootstrap import PROJECT, PYTHON, become, ensure_environment, main


def run_package(arguments: list[str]) -> int:
    ensure_environment(dev=True)
    become("env", f"PYTHONPATH={PROJECT / 'tools'}", PYTHON, "-P", "-m", "installers", *arguments)


if __name__ == "__main__":
    main(run_package)
