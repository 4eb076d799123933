"""Git and files, answering the requests of `protocol.checkout`."""
