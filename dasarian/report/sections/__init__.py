"""The parts that the page and the bulletin are both made of. Each chart is drawn here and nowhere else."""
