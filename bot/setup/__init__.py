"""Setting Sodan up: the first files, .env, the network, and finding what is wrong."""
