from wsl_relay.guest import main

if __name__ == "__main__":
    main()
