"""tools/run."""

from bootstrap import BIN, SetupFailed, become, ensure_environment, ensure_native, main, say


def run_icode(arguments: list[str]) -> int:
    ensure_environment(dev=False)
    if "--help" not in arguments and "-h" not in arguments and _opens_a_window(arguments):
        try:
            ensure_native()
        except SetupFailed as failure:  # iCode opens the browser instead
            say(str(failure))
    become(BIN / "icode", *(arguments or ["ui"]))


def _opens_a_window(arguments: list[str]) -> bool:
    words = [word for word in arguments if word != "--json"]
    return (words[:1] == ["ui"] and "--native" in words) or words[:2] == ["desktop", "install"]


if __name__ == "__main__":
    main(run_icode)
