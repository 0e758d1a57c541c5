# Loads the student's files, makes the call that descriptor 5 asks for, and replies on descriptor 3.
package RuntestsDriver;
use strict;
use B ();

open my $requests, '<&=', 5 or die "descriptor 5: $!";
open my $replies,  '>&=', 3 or die "descriptor 3: $!";

sub read_value {
    my ($tag, $header) = do { local $/ = ';'; <$requests> } =~ /^(.)(.*);$/;
    return 0 + $header if $tag eq 'i';
    return [map { read_value() } 1 .. $header] if $tag eq 'l';
    read $requests, my $text, $header;
    utf8::decode($text);
    return $text;
}

sub wire {
    my ($value) = @_;
    return 'n;' if !defined $value;
    return 'l' . @$value . ';' . join '', map { wire($_) } @$value if ref $value eq 'ARRAY';
    return "i$value;" if !(B::svref_2object(\$value)->FLAGS & B::SVf_POK) && $value =~ /^-?\d+$/;
    utf8::encode(my $text = "$value");
    return 's' . length($text) . ";$text";
}

sub reply {
    print $replies map { wire($_) } @_;
    exit;
}

my ($name, $in_place, $arguments) = map { read_value() } 1 .. 3;
for my $file (@ARGV) {
    package main;
    do $file;
    RuntestsDriver::reply(syntax => "$@") if $@;
}
my $function = main->can($name) or reply(missing => "there is no sub named $name");
my $result;
eval { $result = $function->(@$arguments); 1 } or reply(raised => "$@");
reply(value => $in_place == 1 || ($in_place == 2 && !defined $result) ? $arguments->[0] : $result);
