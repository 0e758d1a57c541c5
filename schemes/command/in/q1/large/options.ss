(desc "totals past 32 bits")
