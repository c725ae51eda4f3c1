@param String label
@param String value
@if(!value.isEmpty())<dt>${label}</dt><dd>${value}</dd>@endif
