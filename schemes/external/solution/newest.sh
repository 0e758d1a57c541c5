ls -t "$1" | head -n "$2"
