"""Places and areas. To every job, each is a site with a record and paths, made from those of the gauges around it."""
