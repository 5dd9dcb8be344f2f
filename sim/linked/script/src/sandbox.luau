-- Builds the part of Luau's library that a script gets. Whatever is not listed here is withheld.
local portable_math, ordered_keys, charges, checks = ...

-- Charges for a call before making it. WRAPPER_STEPS in work.rs counts the steps that this adds.
local function metered(name, native)
	local charge = charges[name]
	if charge == nil then
		return native
	end
	return function(...)
		local first, second, third, fourth = ...
		local wild = charge(select("#", ...), first, second, third, fourth)
		if wild == nil then
			return native(...)
		end
		-- casts.rs says why.
		local arguments = table.pack(...)
		for _, place in wild do
			arguments[place] = -2147483648
		end
		return native(table.unpack(arguments, 1, arguments.n))
	end
end

local function library(name, source, members, replacements)
	local kept = replacements
	for member in string.gmatch(members, "%S+") do
		kept[member] = metered(name .. "." .. member, source[member])
	end
	local function missing(_, member)
		local advice = if member == "random" or member == "randomseed" then "; use `dice()`" else ""
		local shown = if type(member) == "string" then member else "?"
		error("`" .. name .. "." .. shown .. "` is not available" .. advice, 0)
	end
	return table.freeze(setmetatable(kept, { __index = missing }))
end

-- The text of a table or function is its address.
local function text_of(value)
	local kind = type(value)
	return if kind == "table" or kind == "function" then kind else tostring(value)
end

local native_format = string.format
local function format(pattern, ...)
	local values = table.pack(...)
	for place = 1, values.n do
		local value = values[place]
		local kind = type(value)
		-- Platforms disagree on NaN's sign, and on the integer made from too large a number.
		if kind == "table" or kind == "function" or (kind == "number" and not (math.abs(value) < 9e18)) then
			values[place] = text_of(value)
			if kind == "number" and string.find(pattern, "%%[^%a%%*]*[^s*%A]") then
				error("`string.format` cannot show " .. values[place] .. "; use `tostring`", 0)
			end
		end
	end
	checks.format(pattern, values)
	return native_format(pattern, table.unpack(values, 1, values.n))
end

local function char(...)
	checks.bytes(...)
	return string.char(...)
end

local function ordered_pairs(container)
	if type(container) ~= "table" then
		error("only a table can be looped over, and this is of type " .. type(container), 0)
	end
	local keys = ordered_keys(container)
	if keys == nil then
		return ipairs(container)
	end
	local place = 0
	return function()
		while place < #keys do
			place += 1
			local key = keys[place]
			if container[key] ~= nil then
				return key, container[key]
			end
		end
		return nil
	end
end

local function iterate(subject, ...)
	if type(subject) == "function" then
		return subject, ...
	end
	return ordered_pairs(subject)
end

local strings = library(
	"string", string,
	"byte find gmatch gsub len lower match rep reverse split sub upper",
	{ char = char, format = format }
)
-- Methods of strings, which interpolation calls too.
local methods = getmetatable("")
methods.__index = strings

return {
	assert = assert,
	error = function(message) error(text_of(message), 0) end,
	ipairs = ipairs,
	pairs = ordered_pairs,
	select = metered("select", select),
	tonumber = metered("tonumber", tonumber),
	tostring = text_of,
	type = type,
	typeof = typeof,
	unpack = metered("table.unpack", unpack),
	string = strings,
	table = library(
		"table", table,
		"clear clone concat create find freeze insert isfrozen pack remove sort unpack",
		{}
	),
	math = library(
		"math", math,
		"abs ceil clamp deg floor fmod frexp huge isfinite isinf isnan ldexp lerp map max min modf pi rad round sign sqrt",
		portable_math
	),
}, iterate
