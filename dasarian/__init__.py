"""Year-ahead forecasts by ten-day period, from station records."""
