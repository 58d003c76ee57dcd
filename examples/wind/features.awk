# Turns weather.csv into LIBSVM's format, for the months from `first` to `last`.
# The label is the direction six hours later, in degrees. With `label` set to "dir" it is the present
# one instead. Rows with a gap are left out, and so are calms, which have no direction.
BEGIN { FS = ","; radians = atan2(0, -1) / 180; if (label == "") label = "dir_in_6h" }
NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }

function value(name) { return $(column[name]) + 0 }
function add(number) { row = row " " ++index_ ":" sprintf("%.4f", number) }
function add_angle(degrees, length_) {
    add(length_ * sin(degrees * radians))
    add(length_ * cos(degrees * radians))
}

/NA/ || !value("dir_3h_ago") || !value("dir") || !value("dir_in_6h") { next }
value("month") >= first && value("month") <= last {
    row = value(label)
    index_ = 0
    add_angle(value("dir"), 1)
    add_angle(value("dir_3h_ago"), 1)
    add_angle(value("hour") * 15, 1)
    add(value("speed_mph"))
    add(value("pressure"))
    add(value("pressure_rise_3h"))
    add(value("temp_f"))
    add(value("humidity"))
    add($(column["station"]) == "JFK")
    print row
}
