"""Statistics, flows, densities and hand calculations. It never knows which engine ran."""
