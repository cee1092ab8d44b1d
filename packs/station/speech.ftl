happened-leak = { who } had a coolant leak{ where-and-when }
happened-row = { who } had words with { whom }{ where-and-when }
happened-pilfering = { who } took more than a fair share of { object }{ where-and-when }
tie-reports_to = { who-be } under { whom }
