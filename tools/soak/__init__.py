"""Random buildings and scenarios on both engines, held to the rules that no result may break."""
