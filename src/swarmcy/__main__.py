from swarmcy.cli import main

main(prog_name="swarmcy")
