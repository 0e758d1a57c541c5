// Package driver calls a student's function, by reflection, and runs a staff main.
package driver

import (
	"math"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"syscall"
)

const replyChannel, requestChannel = 3, 5

// Read as this package starts, which is before any of the student's code runs.
var request = readRequest()
var reply []byte

func readRequest() (all []byte) {
	defer syscall.Close(requestChannel)
	for buffer := make([]byte, 1<<15); ; {
		count, _ := syscall.Read(requestChannel, buffer)
		if count <= 0 {
			return all
		}
		all = append(all, buffer[:count]...)
	}
}

func send(bytes []byte) {
	os.NewFile(replyChannel, "reply").Write(bytes)
}

// Exit ends a staff main, handing back the request's token if it has succeeded.
func Exit(status int) {
	if status == 0 {
		send(request)
	}
	os.Exit(status)
}

// Serve answers the request with the one of functions that it names.
func Serve(functions ...interface{}) {
	function := reflect.ValueOf(functions[number()])
	wantsResult := number() == 1
	nameLength := number()
	request = request[nameLength:]
	inPlace := number()
	arguments := make([]reflect.Value, number())
	if len(arguments) != function.Type().NumIn() {
		fail("missing", "")
	}
	for i := range arguments {
		arguments[i] = take(function.Type().In(i))
	}
	results := call(function, arguments)
	failure := reflect.TypeOf((*error)(nil)).Elem()
	if last := len(results) - 1; last >= 0 && results[last].Type() == failure {
		if !results[last].IsNil() {
			fail("raised", results[last].Interface().(error).Error())
		}
		results = results[:last]
	}
	if inPlace == 1 || inPlace == 2 && len(results) == 0 && len(arguments) > 0 {
		results = arguments[:1]
	} else if len(results) == 0 && wantsResult {
		fail("missing", "")
	}
	giveText('s', "value")
	if len(results) == 0 {
		put('n', "")
	} else if len(results) > 1 {
		put('u', strconv.Itoa(len(results)))
	}
	for _, result := range results {
		give(result, 0)
	}
	send(reply)
}

func call(function reflect.Value, arguments []reflect.Value) []reflect.Value {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			fail("raised", "panic: "+cause.Error()+place())
		case string:
			fail("raised", "panic: "+cause+place())
		default:
			fail("raised", "panic with a value of type "+reflect.TypeOf(cause).String()+place())
		}
	}()
	if function.Type().IsVariadic() {
		return function.CallSlice(arguments)
	}
	return function.Call(arguments)
}

// The student's line that is panicking.
func place() string {
	for depth := 1; ; depth++ {
		caller, file, line, found := runtime.Caller(depth)
		if !found {
			return ""
		} else if name := runtime.FuncForPC(caller).Name(); len(name) > 5 && name[:5] == "main." {
			start := len(file)
			for start > 0 && file[start-1] != '/' {
				start--
			}
			return "\n  at " + file[start:] + ":" + strconv.Itoa(line)
		}
	}
}

func fail(tag, message string) {
	reply = nil
	giveText('s', tag)
	giveText('s', message)
	send(reply)
	os.Exit(0)
}

func header() (tag byte, text string) {
	end := 1
	for request[end] != ';' {
		end++
	}
	tag, text, request = request[0], string(request[1:end]), request[end+1:]
	return tag, text
}

func number() int {
	_, text := header()
	count, _ := strconv.Atoi(text)
	return count
}

// A *big.Int, known by its methods so that programs without one need not link its package.
type bigInteger interface {
	BitLen() int
	String() string
	UnmarshalText([]byte) error
}

// What an argument is when its parameter accepts anything.
var natural = map[byte]interface{}{
	't': true, 'f': true, 'i': 0, 'c': 'c', 'd': 0.0, 's': "",
	'l': []interface{}{}, 'u': []interface{}{}, 'm': map[interface{}]interface{}{},
}

func take(wanted reflect.Type) reflect.Value {
	value, kind := reflect.New(wanted).Elem(), wanted.Kind()
	if request[0] != 'n' && kind == reflect.Interface && wanted.NumMethod() == 0 {
		value.Set(take(reflect.TypeOf(natural[request[0]])))
		return value
	} else if request[0] != 'n' && kind == reflect.Ptr {
		value.Set(take(wanted.Elem()).Addr())
		return value
	}
	tag, text := header()
	if !store(value, tag, text) {
		fail("missing", "")
	}
	return value
}

// Reports whether value's type can hold what the header begins.
func store(value reflect.Value, tag byte, text string) bool {
	kind, whole, list := value.Kind(), tag == 'i' || tag == 'c', tag == 'l' || tag == 'u'
	count, err := strconv.ParseInt(text, 10, 64)
	switch {
	case tag == 'n':
		return kind == reflect.Ptr || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Interface
	case kind == reflect.Bool && (tag == 't' || tag == 'f'):
		value.SetBool(tag == 't')
	case whole && kind >= reflect.Int && kind <= reflect.Int64 && err == nil && !value.OverflowInt(count):
		value.SetInt(count)
	case whole && kind >= reflect.Uint && kind <= reflect.Uint64:
		natural, err := strconv.ParseUint(text, 10, value.Type().Bits())
		value.SetUint(natural)
		return err == nil
	case tag == 'i' && (kind == reflect.Float32 || kind == reflect.Float64):
		real, _ := strconv.ParseFloat(text, 64)
		value.SetFloat(real)
	case tag == 'd' && (kind == reflect.Float32 || kind == reflect.Float64):
		bits, _ := strconv.ParseUint(text, 16, 64)
		value.SetFloat(math.Float64frombits(bits))
	case tag == 'i':
		big, isBig := value.Addr().Interface().(bigInteger)
		return isBig && big.UnmarshalText([]byte(text)) == nil
	case tag == 's' && kind == reflect.String:
		value.SetString(string(request[:count]))
		request = request[count:]
	case list && (kind == reflect.Slice || kind == reflect.Array && value.Len() == int(count)):
		if kind == reflect.Slice {
			value.Set(reflect.MakeSlice(value.Type(), int(count), int(count)))
		}
		for i := 0; i < int(count); i++ {
			fill(value.Index(i))
		}
	case list && kind == reflect.Struct && value.NumField() == int(count):
		for i := 0; i < int(count); i++ {
			fill(reflect.NewAt(value.Field(i).Type(), value.Field(i).Addr().UnsafePointer()).Elem())
		}
	case tag == 'm' && kind == reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
		for ; count > 0; count-- {
			key := take(value.Type().Key())
			value.SetMapIndex(key, take(value.Type().Elem()))
		}
	default:
		return false
	}
	return true
}

func fill(slot reflect.Value) {
	slot.Set(take(slot.Type()))
}

func put(tag byte, header string) {
	reply = append(append(append(reply, tag), header...), ';')
}

func giveText(tag byte, text string) {
	put(tag, strconv.Itoa(len(text)))
	reply = append(reply, text...)
}

func give(value reflect.Value, depth int) {
	switch kind := value.Kind(); {
	case depth > 200:
		giveText('o', "<nested too deeply>")
	case kind == reflect.Bool && value.Bool():
		put('t', "")
	case kind == reflect.Bool:
		put('f', "")
	case value.CanInt():
		put('i', strconv.FormatInt(value.Int(), 10))
	case value.CanUint():
		put('i', strconv.FormatUint(value.Uint(), 10))
	case value.CanFloat():
		real := value.Float()
		if kind == reflect.Float32 { // By its shortest decimal, so that float32(0.1) is 0.1.
			real, _ = strconv.ParseFloat(strconv.FormatFloat(real, 'g', -1, 32), 64)
		}
		digits := "000000000000000" + strconv.FormatUint(math.Float64bits(real), 16)
		put('d', digits[len(digits)-16:])
	case kind == reflect.String:
		giveText('s', value.String())
	case kind == reflect.Slice || kind == reflect.Array:
		put('l', strconv.Itoa(value.Len()))
		for i := 0; i < value.Len(); i++ {
			give(value.Index(i), depth+1)
		}
	case kind == reflect.Map:
		put('m', strconv.Itoa(value.Len()))
		for entries := value.MapRange(); entries.Next(); {
			give(entries.Key(), depth+1)
			give(entries.Value(), depth+1)
		}
	case kind == reflect.Struct && value.Type().PkgPath() == "math/big" && value.Type().Name() == "Int":
		giveBig(value)
	case kind == reflect.Struct:
		put('u', strconv.Itoa(value.NumField()))
		for i := 0; i < value.NumField(); i++ {
			give(value.Field(i), depth+1)
		}
	case (kind == reflect.Ptr || kind == reflect.Interface) && value.IsNil():
		put('n', "")
	case kind == reflect.Ptr || kind == reflect.Interface:
		give(value.Elem(), depth+1)
	default:
		giveText('o', "<a "+value.Type().String()+">")
	}
}

func giveBig(value reflect.Value) {
	pointer := reflect.New(value.Type())
	if value.CanAddr() {
		pointer = reflect.NewAt(value.Type(), value.Addr().UnsafePointer())
	} else if value.CanInterface() {
		pointer.Elem().Set(value)
	} else {
		giveText('o', "<a big.Int in a private field>")
		return
	}
	put('i', pointer.Interface().(bigInteger).String())
}
