"""What a suite stores: suite.toml, goldens, seals and migrations."""
