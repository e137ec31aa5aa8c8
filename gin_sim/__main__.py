from gin_sim.cli import start

start()
