(desc "ordinary lists")
