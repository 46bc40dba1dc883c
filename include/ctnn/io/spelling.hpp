// A layer's type as C++ source, for any layer, a user's included.
// Technique: the compiler's own name for the type supplies the template's name. Its arguments are matched by partial
// specialisation and written here, because compilers round or cut the values that they print.
#pragma once

#include <ctnn/io/cpp_text.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/layers/window.hpp>
#include <ctnn/meta/target.hpp>
#include <ctnn/quantize/origin.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

namespace ctnn::io::inline CTNN_TARGET {

/// As GCC and Clang print them.
inline constexpr std::string_view anonymous_scopes[] = {"{anonymous}::", "(anonymous namespace)::"};

inline void erase_all(std::string& text, std::string_view part) {
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
        text.erase(at, part.size());
    }
}

namespace detail {

template <class Type>
auto compilers_name() {
    const std::string_view signature = __PRETTY_FUNCTION__; // "... [with Type = name]" or "... [Type = name]"
    const std::size_t start = signature.find("Type = ") + 7;
    std::string name(signature.substr(start, signature.size() - 1 - start));
    erase_all(name, CTNN_DETAIL_TEXT(CTNN_TARGET) "::"); // The source may be compiled for another target.
    return name;
}

inline std::string joined(std::initializer_list<std::string> parts) {
    std::string text;
    for (const std::string& part : parts) {
        text += (text.empty() || part.empty() ? "" : ", ") + part;
    }
    return text;
}

template <class Type>
std::string instance(std::initializer_list<std::string> arguments) {
    const std::string name = compilers_name<Type>();
    return name.substr(0, name.find('<')) + '<' + joined(arguments) + '>';
}

} // namespace detail

/// A template argument as source. A user's layer with an argument of its own type adds an overload beside that type.
template <class Number>
    requires std::is_arithmetic_v<Number>
std::string spell(Number number) {
    if constexpr (std::same_as<Number, bool>) {
        return number ? "true" : "false";
    } else if constexpr (std::floating_point<Number>) {
        if (std::isinf(number)) {
            return (number < 0 ? "-std::numeric_limits<" : "std::numeric_limits<") + detail::compilers_name<Number>() +
                   ">::infinity()";
        }
        return number_literal(number);
    } else {
        if (std::same_as<Number, std::ptrdiff_t> && number == (std::numeric_limits<Number>::max)()) {
            return "ctnn::to_end"; // A 32-bit target has another.
        }
        const bool fits_signed =
            number <= 0 || static_cast<unsigned long long>(number) <= (std::numeric_limits<long long>::max)();
        return std::to_string(number) + (fits_signed ? "" : "U");
    }
}

template <class Enumeration>
    requires std::is_enum_v<Enumeration>
std::string spell(Enumeration value) {
    return "static_cast<" + detail::compilers_name<Enumeration>() + ">(" +
           spell(static_cast<std::underlying_type_t<Enumeration>>(value)) + ')';
}

inline std::string spell(const layer_name& name) { return string_literal(name.text); }

inline std::string spell(const sliding& window) {
    const auto field = [](const std::string& name, const per_axis& numbers) {
        const auto at = [&](std::size_t i) { return i < numbers.given ? spell(numbers.at[i]) : ""; };
        const std::string list = detail::joined({at(0), at(1), at(2)});
        return list.empty() ? "" : '.' + name + " = " + (numbers.given == 1 ? list : '{' + list + '}');
    };
    return "ctnn::sliding{" +
           detail::joined({field("size", window.size), field("stride", window.stride), field("padding", window.padding),
                           field("padding_after", window.padding_after), field("dilation", window.dilation),
                           window.same ? ".same = true" : "", window.ceil ? ".ceil = true" : ""}) +
           '}';
}

inline std::string spell(const int8_origin& origin) {
    return "ctnn::int8_origin{" +
           detail::joined({spell(origin.inputs), spell(origin.outputs), spell(origin.dense_per_tensor),
                           spell(origin.large_ratios)}) +
           '}';
}

/// A template with its types and values in another order than those below specialises this.
template <class Type>
struct spelling {
    static std::string text() { return detail::compilers_name<Type>(); }
};

template <template <auto...> class Template, auto... Value>
struct spelling<Template<Value...>> {
    static std::string text() { return detail::instance<Template<Value...>>({spell(Value)...}); }
};

/// The type of a constant, such as a network that is nested as `decltype(net)`.
template <class Type>
struct spelling<const Type> {
    static std::string text() { return "const " + spelling<Type>::text(); }
};

template <template <class...> class Template, class... Type>
struct spelling<Template<Type...>> {
    static std::string text() { return detail::instance<Template<Type...>>({spelling<Type>::text()...}); }
};

template <template <class, auto, auto...> class Template, class Type, auto Value, auto... More>
struct spelling<Template<Type, Value, More...>> {
    static std::string text() {
        return detail::instance<Template<Type, Value, More...>>({spelling<Type>::text(), spell(Value), spell(More)...});
    }
};

template <template <auto, class> class Template, auto Value, class Type>
struct spelling<Template<Value, Type>> {
    static std::string text() {
        return detail::instance<Template<Value, Type>>({spell(Value), spelling<Type>::text()});
    }
};

template <template <auto, class, class> class Template, auto Value, class First, class Second>
struct spelling<Template<Value, First, Second>> {
    static std::string text() {
        return detail::instance<Template<Value, First, Second>>(
            {spell(Value), spelling<First>::text(), spelling<Second>::text()});
    }
};

template <template <auto, auto, class, auto> class Template, auto First, auto Second, class Type, auto Last>
struct spelling<Template<First, Second, Type, Last>> {
    static std::string text() {
        return detail::instance<Template<First, Second, Type, Last>>(
            {spell(First), spell(Second), spelling<Type>::text(), spell(Last)});
    }
};

} // namespace ctnn::io::inline CTNN_TARGET
