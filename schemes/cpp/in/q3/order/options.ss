(desc "last in, first out")
