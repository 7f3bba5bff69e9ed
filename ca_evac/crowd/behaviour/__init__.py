"""Emergency behaviour. Each is defined once, and gives the engines a speed and a direction."""
