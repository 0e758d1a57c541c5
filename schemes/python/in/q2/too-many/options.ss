(desc "asking for more words than there are")
