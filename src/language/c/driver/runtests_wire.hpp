// Reads and writes C++'s types. Containers are known by what they can do, so that their headers
// need not be included, and it keeps to C++11 so that a suite may choose any standard.
// No name is in capitals, which a flag such as -DN=5 would replace. It follows runtests_wire.h.
#pragma GCC system_header
#include <type_traits>
#include <utility>

namespace runtests {

// Of two overloads that apply, the one with the higher rank wins.
template <int size> struct Rank : Rank<size - 1> {};
template <> struct Rank<0> {};
template <bool test> using If = typename std::enable_if<test>::type;
template <class Held> using Bare = typename std::remove_cv<typename std::remove_reference<Held>::type>::type;

template <class Held> constexpr int kind() {
    return std::is_same<Held, bool>::value       ? RUNTESTS_BOOL
           : std::is_same<Held, char>::value     ? RUNTESTS_CHAR + 1
           : std::is_floating_point<Held>::value ? RUNTESTS_REAL + sizeof(Held)
           : !std::is_integral<Held>::value || sizeof(Held) > 8 ? RUNTESTS_OTHER
           : std::is_signed<Held>::value         ? RUNTESTS_SIGNED + sizeof(Held)
                                              : RUNTESTS_UNSIGNED + sizeof(Held);
}

template <class Held> struct Pointers { typedef Held Scalar; enum { depth = 0 }; };
template <class Held> struct Pointers<Held *> {
    typedef typename Pointers<Bare<Held>>::Scalar Scalar;
    enum { depth = Pointers<Bare<Held>>::depth + 1 };
};

struct Wire {
    template <class Held> static void take(Held &slot) { take(slot, Rank<6>()); }
    template <class Held> static void give(const Held &value) { give(value, Rank<6>()); }

    template <class Held> static If<std::is_scalar<Held>::value> take(Held &slot, Rank<6>) {
        runtests_take(&slot, kind<typename Pointers<Held>::Scalar>(), Pointers<Held>::depth);
    }

    template <class Held> static If<sizeof(typename Held::traits_type::char_type) == 1> take(Held &text, Rank<5>) {
        runtests_size length;
        const char *bytes = runtests_take_text(&length);
        text = Held(bytes, length);
    }

    template <class Held> static auto take(Held &option, Rank<4>) -> decltype(void(option.has_value())) {
        if (runtests_peek() == 'n') runtests_take_count();
        else take(option.emplace());
    }

    template <class Held, class Mapped = typename Held::mapped_type> static void take(Held &map, Rank<3>) {
        if (runtests_peek() != 'm') runtests_mismatch();
        for (runtests_size left = runtests_take_count(); left; left--) {
            typename Held::key_type key{};
            take(key);
            take(map[key]);
        }
    }

    template <class Held> static auto take(Held &list, Rank<2>) -> decltype(list.push_back(list.front())) {
        for (runtests_size left = count(); left; left--) {
            typename Held::value_type item{};
            take(item);
            list.push_back(static_cast<typename Held::value_type &&>(item));
        }
    }

    template <class Held, class Key = typename Held::key_type> static void take(Held &set, Rank<1>) {
        for (runtests_size left = count(); left; left--) {
            Key item{};
            take(item);
            set.insert(item);
        }
    }

    template <class Held, int size = std::tuple_size<Held>::value> static void take(Held &tuple, Rank<0>) {
        if (count() != size) runtests_mismatch();
        take_fields(tuple, std::integral_constant<int, size>());
    }

    template <class Held> static If<std::is_arithmetic<Held>::value> give(const Held &value, Rank<6>) {
        runtests_give(&value, kind<Held>(), 0, 0, 0);
    }

    static void give(const char *text, Rank<6>) { runtests_give(&text, kind<char>(), 0, 1, 0); }

    template <class Held> static If<sizeof(typename Held::traits_type::char_type) == 1> give(const Held &text, Rank<5>) {
        runtests_give_text(text.data(), text.size());
    }

    template <class Held> static auto give(const Held &option, Rank<4>) -> decltype(void(option.has_value())) {
        if (option.has_value()) give(*option);
        else runtests_give_count('n', 0);
    }

    template <class Held, class Mapped = typename Held::mapped_type> static void give(const Held &map, Rank<3>) {
        runtests_give_count('m', map.size());
        for (const auto &entry : map) give(entry.first), give(entry.second);
    }

    template <class Held> static auto give(const Held &list, Rank<2>) -> decltype(void(list.begin())) {
        runtests_give_count('l', list.size());
        for (const typename Held::value_type &item : list) give(item);
    }

    template <class Held, int size = std::tuple_size<Held>::value> static void give(const Held &tuple, Rank<0>) {
        runtests_give_count('u', size);
        give_fields(tuple, std::integral_constant<int, size>());
    }

    static runtests_size count() {
        if (runtests_peek() != 'l' && runtests_peek() != 'u') runtests_mismatch();
        return runtests_take_count();
    }

    template <class Held> static void take_fields(Held &, std::integral_constant<int, 0>) {}
    template <class Held, int size> static void take_fields(Held &tuple, std::integral_constant<int, size>) {
        using std::get;
        take_fields(tuple, std::integral_constant<int, size - 1>());
        take(get<size - 1>(tuple));
    }

    template <class Held> static void give_fields(const Held &, std::integral_constant<int, 0>) {}
    template <class Held, int size> static void give_fields(const Held &tuple, std::integral_constant<int, size>) {
        using std::get;
        give_fields(tuple, std::integral_constant<int, size - 1>());
        give(get<size - 1>(tuple));
    }
};

}  // namespace runtests

#define RUNTESTS_KIND(x) runtests::kind<runtests::Bare<decltype(x)>>()
