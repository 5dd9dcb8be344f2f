-- Each line has another answer on Arm, unless the build and the sandbox see to it.
function activate()
	local one = 1 + 0 * distance
	assert(7.3 * one % 0.7 == 0.2999999999999998, "% at run time")
	assert(7.3 % 0.7 == 0.2999999999999998, "% as it compiles")
	assert(math.lerp(0.1, 7.3, 0.3 * one) == 2.2600000000000002, "lerp")

	local huge, nan = 1e10 * one, 0 / 0
	assert(("abc"):sub(1, huge) == "" and ("abc"):sub(huge) == "abc" and ("abc"):sub(1, "1e10") == "", "sub")
	assert(("abc"):byte(1, math.huge) == nil and ("abc"):find("a", huge) == 1, "byte and find")
	assert(("abc"):match("a", huge) == "a" and ("aa"):gsub("a", "b", huge) == "aa", "match and gsub")
	assert(("a"):rep(huge) == "" and math.ldexp(1, huge) == 0 and math.ldexp(1, nan) == 0, "rep and ldexp")
	assert(("%d%%%c"):format(7, huge) == "7%\0", "format")
	assert(table.concat({ 1, 2 }, "", 1, huge) == "" and select("#", unpack({ 1 }, 1, huge)) == 0, "tables")
	local list = {}
	table.insert(list, huge)
	assert(list[1] == huge, "a value is no index")
	wait(1)
	return "delegate"
end
