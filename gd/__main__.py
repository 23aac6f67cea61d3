from gd.cli import main

main(prog_name="gd-parity")
