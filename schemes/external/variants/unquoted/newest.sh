for name in $(ls -t $1 | head -n $2); do echo $name; done
