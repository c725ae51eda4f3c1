@import io.mailweir.access.console.*
@param Item subscriber
@if(subscriber.has("paused"))<span class="badge bad">paused</span>
@elseif(subscriber.number("dead") > 0)<span class="badge bad">${subscriber.count("dead")} dead letters</span>
@elseif(subscriber.number("pending") > 0)<span class="badge warn">${subscriber.count("pending")} calls wait</span>
@else<span class="badge good">up to date</span>
@endif
