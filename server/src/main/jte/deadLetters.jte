@import io.mailweir.access.console.*
@param Frame frame
@param Item list
@template.part.page(frame = frame, content = @`
@template.part.tabs(frame = frame, section = "operations")
<section class="card">
  @if(list.items().isEmpty())
    <p class="empty">There are none. A call that has failed all its retries waits here, until you retry or drop it.</p>
  @else
    <table>
      <thead><tr><th>Job and last error</th><th>Made</th><th>Decide</th></tr></thead>
      @for(Item job : list.items())
        <tr>
          <td>${job.text("queue")}, ${job.text("key")}@if(job.has("message")), for <a href="${Links.mail(job.text("message"))}">mail ${job.text("message")}</a>@endif<small>${job.text("last_error")}</small></td>
          <td class="short dim">${job.time("created_at")}</td>
          <td class="short">
            @if(frame.administers())
              <div class="row">
                @template.part.button(frame = frame, action = Links.to("job-retry", "id", job.text("id")), label = "Retry")
                @template.part.button(frame = frame, action = Links.to("job-drop", "id", job.text("id")), label = "Drop", style = "danger", question = "Drop this job for good?")
              </div>
            @endif
          </td>
        </tr>
      @endfor
    </table>
    @template.part.pager(frame = frame, list = list)
  @endif
</section>
`)
