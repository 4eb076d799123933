import sys

if __name__ == "__main__" and sys.platform != "win32":
    from wsl_relay.guest import main

    main()
